#pragma once

#include "frame.hpp"

namespace orrery::renderer {

/// Paints the sky wherever the frame's target shows no surface. Only blended surfaces need that:
/// the tone map fills what is empty at less cost.
class SkyPass {
public:
    explicit SkyPass(const Gl& gl);

    /// Fills the bindings of shaders/sky.glsl, which surfaces need too.
    void bind(const Lighting& lighting) const;

    void run(Frame& frame);

private:
    const Gl* gl_;
    ScreenPrograms programs_;
    Buffer block_;
};

} // namespace orrery::renderer
