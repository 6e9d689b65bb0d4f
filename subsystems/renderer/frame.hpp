#pragma once

#include "batcher.hpp"

namespace orrery::renderer {

/// Linear light and depth, multisampled. Depth runs from 1 at the near plane to 0 at the far one,
/// which spends a float's precision evenly. Alpha is the share of the light that is ambient.
struct LightTarget {
    orr_size size{};
    Texture color;
    Texture depth;
    Framebuffer framebuffer;
};

/// What the passes of one picture share. The block of shaders/frame.glsl is bound while they run.
struct Frame {
    const Scene& scene;
    const View& view;
    Projection projection;
    glm::vec2 slopes; ///< Half the picture's width and height, at a distance of one.
    const LightTarget& target;
    Batcher& batcher;
    orr_draw_counts counts{};

    void cover_with(const ScreenProgram& program) {
        program.draw();
        counts.draw_calls += 1;
    }
};

/// The texture units of shaders/frame.glsl. Those below them are for a material's maps.
namespace unit {
enum : GLuint { shadows = 8, light, depth, occlusion };
}

} // namespace orrery::renderer
