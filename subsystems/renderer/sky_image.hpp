#pragma once

#include "gl_objects.hpp"

#include <orrery/abi/panorama.h>

namespace orrery::renderer {

/// A picture of the sky in the driver's memory, with the blurred copies that light surfaces.
class SkyImage {
public:
    /// It draws, so it must not be made while a picture's passes run.
    SkyImage(const Gl& gl, const orr_panorama& picture);

    /// Fills the bindings of shaders/sky.glsl.
    void bind(const Gl& gl) const;

private:
    Texture panorama_;
    Texture glossy_;
    Texture diffuse_;
};

} // namespace orrery::renderer
