#include "lamp_pass.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace orrery::renderer {
namespace {

constexpr std::size_t most_shadows = 16;
constexpr std::size_t most_directional_lamps = 64;
constexpr std::size_t most_lamps_in_view = 16'384;

/// A map cannot span half of all directions, so a wider spot's shadows end at this angle.
constexpr float widest_shadow = 1.35F;

/// The block `Lamps` of shaders/lamps.glsl.
struct LampBlock {
    static constexpr GLuint binding = 4;

    glm::ivec3 cluster_counts;
    std::int32_t directional_count;
    glm::vec2 slice_terms;
    float tiles_per_pixel;
    float padding;
};

/// The block `SpotShadows` of shaders/lamps.glsl.
struct SpotShadowBlock {
    static constexpr GLuint binding = 5;

    std::array<glm::mat4, most_shadows> to_clip;
};

/// The smallest ball around a spot's cone, or a point's whole range.
Reach reach_of(const Lamp& lamp, const View& view) {
    glm::vec3 centre = lamp.position - view.eye;
    float radius = lamp.range;
    if (lamp.kind == LightKind::spot) {
        const bool narrow = lamp.outer_angle < pi / 4;
        const float cosine = std::cos(lamp.outer_angle);
        radius *= narrow ? 0.5F / cosine : std::sin(lamp.outer_angle);
        centre -= lamp.backwards * (narrow ? radius : lamp.range * cosine);
    }
    return {glm::conjugate(view.rotation) * centre, radius};
}

glm::mat4 to_clip_of(const Lamp& spot, float slope, glm::dvec3 eye) {
    const float nearest = std::min(spot.range / 100, 0.1F);
    const float half = slope * nearest;
    return glm::frustumRH_ZO(-half, half, -half, half, nearest, spot.range) *
           glm::translate(glm::mat4(glm::transpose(axes_of(spot))), glm::vec3(eye - spot.position));
}

} // namespace

LampPass::LampPass(const Gl& gl, Host host)
    : gl_(&gl),
      directional_limit_(host, most_directional_lamps, "directional lights beside the sun"),
      lamp_limit_(host, most_lamps_in_view, "points and spots"),
      cluster_limit_(host, Clusters::most_mean_lamps, "lights in the average part of the view"),
      maps_(gl), block_(make_buffer(gl)), shadow_block_(make_buffer(gl)),
      row_texture_(gl, GL_RGBA32F), list_texture_(gl, GL_R32I) {}

void LampPass::run(Frame& frame) {
    gather(frame);
    if (rows_.empty()) {
        return;
    }
    if (!casters_.empty()) {
        draw_shadows(frame);
    }

    const auto directional_count = static_cast<std::int32_t>(rows_.size() - reaches_.size());
    cluster_limit_.allows(fill_clusters(clusters_, reaches_, directional_count, frame));
    row_texture_.bind(unit::lamp_rows, std::span(rows_));
    list_texture_.bind(unit::lamp_lists, std::span(clusters_.lists));
    bind_block(*gl_, block_,
               LampBlock{.cluster_counts = clusters_.counts,
                         .directional_count = directional_count,
                         .slice_terms = clusters_.slice_terms,
                         .tiles_per_pixel = clusters_.tiles_per_pixel});
    frame.features |= feature::lamps;
}

LampPass::LampRows LampPass::rows_of(const Lamp& lamp, glm::dvec3 eye) {
    LampRows rows{.position = lamp.position - eye,
                  .inverse_square_range = 1 / (lamp.range * lamp.range),
                  .color = glm::min(lamp.color, 1e30F),
                  .cone_offset = 1,
                  .cone_axis = lamp.kind == LightKind::point ? glm::vec3(0) : lamp.backwards,
                  .shadow = -1};
    if (lamp.kind == LightKind::spot) {
        const float edge = std::cos(lamp.outer_angle);
        const float steepness = 1 / std::max(std::cos(lamp.inner_angle) - edge, 1e-4F);
        rows.cone_axis *= steepness;
        rows.cone_offset = -edge * steepness;
    }
    return rows;
}

void LampPass::gather(const Frame& frame) {
    const Lighting& lighting = frame.scene.lighting;
    rows_.clear();
    reaches_.clear();
    casters_.clear();
    for (const Lamp& lamp : lighting.lamps) {
        if (lamp.kind == LightKind::directional && directional_limit_.allows(rows_.size() + 1)) {
            rows_.push_back(rows_of(lamp, frame.view.eye));
        }
    }

    choose_lamps(frame);
    for (const Lamp* lamp : in_view_) {
        if (lamp->kind == LightKind::spot && lamp->shadows && lighting.settings.shadows) {
            casters_.push_back({lamp, rows_.size()});
        }
        rows_.push_back(rows_of(*lamp, frame.view.eye));
        reaches_.push_back(reach_of(*lamp, frame.view));
    }
}

/// Where there are so many that some may be left out, the nearest come first.
void LampPass::choose_lamps(const Frame& frame) {
    in_view_.clear();
    for (const Lamp& lamp : frame.scene.lighting.lamps) {
        if (lamp.kind != LightKind::directional && is_in_view(reach_of(lamp, frame.view), frame)) {
            in_view_.push_back(&lamp);
        }
    }

    if (in_view_.size() > Clusters::most_mean_lamps) {
        std::ranges::stable_sort(in_view_, {}, [&](const Lamp* lamp) {
            return glm::distance(lamp->position, frame.view.eye);
        });
    }
    if (!lamp_limit_.allows(in_view_.size())) {
        in_view_.resize(lamp_limit_.most());
    }
}

void LampPass::draw_shadows(Frame& frame) {
    std::ranges::stable_sort(casters_, {}, [&](const Caster& caster) {
        return glm::length(rows_[caster.row].position);
    });
    casters_.resize(std::min(casters_.size(), most_shadows));

    const std::uint32_t side = std::max(shadow_side_for(frame.target.size) / 2, 256U);
    maps_.reserve(side, casters_.size());

    SpotShadowBlock block{};
    for (std::size_t layer = 0; layer < casters_.size(); ++layer) {
        const Lamp& spot = *casters_[layer].lamp;
        const float slope = std::tan(std::clamp(spot.outer_angle, 0.01F, widest_shadow)) * 1.05F;
        block.to_clip[layer] = to_clip_of(spot, slope, frame.view.eye);
        rows_[casters_[layer].row].shadow =
            static_cast<float>(layer) + 2 * slope / static_cast<float>(side);
        maps_.draw(frame, block.to_clip[layer], layer);
    }

    bind_block(*gl_, shadow_block_, block);
    maps_.bind(unit::spot_shadows);
    frame.features |= feature::spot_shadows;
}

} // namespace orrery::renderer
