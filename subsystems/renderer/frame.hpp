#pragma once

#include "batcher.hpp"
#include "lens.hpp"

namespace orrery::renderer {

/// Linear light and depth. Depth runs from 1 at the near plane to 0 at the far one, which spends a
/// float's precision evenly. Alpha is the share of the light that is ambient; where it is negative,
/// it is the share of the pixel that is unlit.
struct LightTarget {
    /// The colour of a sample that nothing has been drawn to.
    static constexpr glm::vec4 empty{0, 0, 0, -2};

    orr_size size{};
    bool multisampled = false;
    Texture color;
    Texture depth;
    Framebuffer framebuffer;
};

/// What the passes of one picture share. The block of shaders/frame.glsl is bound while they run,
/// and so is the target once its surfaces are drawn.
struct Frame {
    const Scene& scene;
    const View& view;
    Projection projection;
    Lens lens;
    const LightTarget& target;
    orr_offset offset; ///< Of the finished picture, in its framebuffer.
    Batcher& batcher;
    Features features = 0; ///< The kinds of light that the passes so far have bound.
    orr_draw_counts counts{};

    void cover_with(const ScreenProgram& program) {
        program.draw();
        counts.draw_calls += 1;
    }
};

/// The texture units of the shaders. Those below them are for a material's maps.
namespace unit {
enum : GLuint {
    shadows = 8,
    light_samples,
    depth_samples,
    occlusion,
    light_pixels,
    depth_pixels,
    spot_shadows,
    lamp_rows,
    lamp_lists,
    finishes,
    panorama,
    sky_glossy,
    sky_diffuse
};
} // namespace unit

} // namespace orrery::renderer
