#pragma once

#include "card_pass.hpp"
#include "hud_pass.hpp"
#include "lamp_pass.hpp"
#include "line_pass.hpp"
#include "occlusion_pass.hpp"
#include "pick_pass.hpp"
#include "shadow_pass.hpp"
#include "sky_pass.hpp"
#include "surface_pass.hpp"
#include "tone_map_pass.hpp"

#include <cstdint>
#include <span>

namespace orrery::renderer {

/// Runs the passes that make a picture. Nothing of one picture is carried into the next.
class Pipeline {
public:
    Pipeline(const Gl& gl, Host host);

    orr_draw_counts draw_to_window(const Scene& scene, const View& view, orr_size size,
                                   orr_offset offset);

    /// `pixels` gets three bytes each, top row first.
    orr_draw_counts draw_to_memory(const Scene& scene, const View& view, orr_size size,
                                   std::span<std::uint8_t> pixels);

    std::optional<orr_pick_hit> pick(const Scene& scene, const View& view, orr_size size,
                                     glm::uvec2 pixel);

private:
    orr_draw_counts draw(const Scene& scene, const View& view, orr_size size, GLuint framebuffer,
                         orr_offset offset);

    const Gl* gl_;
    Buffer block_;
    LightTarget target_;
    Canvas picture_;
    Batcher batcher_;
    ShadowPass shadows_;
    LampPass lamps_;
    SurfacePass surfaces_;
    SkyPass sky_;
    OcclusionPass occlusion_;
    ToneMapPass tone_map_;
    CardPass cards_;
    LinePass lines_;
    HudPass hud_;
    std::optional<PickPass> picks_; ///< Made for the first pick.
};

} // namespace orrery::renderer
