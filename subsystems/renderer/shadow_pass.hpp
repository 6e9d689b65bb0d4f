#pragma once

#include "frame.hpp"

namespace orrery::renderer {

/// Draws the sun's shadow maps, and leaves them bound for shaders/shadows.glsl. The view is cut by
/// distance into as few cascades as its depth needs.
class ShadowPass {
public:
    explicit ShadowPass(const Gl& gl);

    void run(Frame& frame);

private:
    void reserve_maps(std::uint32_t side, std::size_t layers);
    void draw_casters(Frame& frame, const Projection& projection, GLint layer) const;

    const Gl* gl_;
    MeshPrograms programs_;
    Buffer block_;
    Texture maps_;
    Framebuffer framebuffer_;
    std::uint32_t side_ = 0;
    std::size_t layers_ = 0;
};

} // namespace orrery::renderer
