#pragma once

#include "frame.hpp"
#include "mesh_programs.hpp"

namespace orrery::renderer {

/// An array of square depth maps, and the drawing of the scene's casters into them.
class ShadowMaps {
public:
    explicit ShadowMaps(const Gl& gl);

    void reserve(std::uint32_t side, std::size_t layers);

    /// `to_clip` starts at the frame's eye, and gives a depth that grows away from the light.
    void draw(Frame& frame, const glm::mat4& to_clip, std::size_t layer);

    void bind(GLuint unit) const;

private:
    const Gl* gl_;
    MeshPrograms programs_;
    Texture maps_;
    Framebuffer framebuffer_;
    std::uint32_t side_ = 0;
    std::size_t layers_ = 0;
};

/// The side of a map that covers a picture of this size.
std::uint32_t shadow_side_for(orr_size picture);

/// Z points against the way that the lamp shines.
glm::mat3 axes_of(const Lamp& lamp);

} // namespace orrery::renderer
