#include "shadow_pass.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace orrery::renderer {
namespace {

constexpr std::size_t max_cascades = 4;

/// A cascade ends at most this many times as far away as it starts.
constexpr double cascade_ratio = 3.2;

/// What is closer than this many near distances gets no cascade of its own.
constexpr double nearest_split = 20;

/// Room at a map's edge for the filter, and for snapping to whole texels.
constexpr double border_texels = 8;

/// The block `Shadows` of shaders/shadows.glsl.
struct ShadowBlock {
    static constexpr GLuint binding = 1;

    std::array<glm::mat4, max_cascades> to_clip;
    glm::vec4 ends;
    glm::vec4 texel_sizes;
    glm::uvec4 count;
};

/// Narrows a span of distances to where the cut through an orthographic view meets the scene's box.
/// A floor seen from above spans far more distance than the part of it that is in the picture.
glm::dvec2 narrow_to_scene(glm::dvec2 span, const Frame& frame) {
    Extent all;
    frame.scene.each_box([&](const Box& box) { all.add(box, glm::mat3(1), frame.view.eye); });
    const glm::mat3 axes = glm::mat3_cast(frame.view.rotation);
    const glm::vec3 reach =
        glm::abs(axes[0]) * frame.lens.spans.x + glm::abs(axes[1]) * frame.lens.spans.y;
    for (int i = 0; i < 3; ++i) {
        if (std::abs(axes[2][i]) > 1e-3F) {
            const glm::dvec2 ends =
                glm::dvec2(all.low[i] - reach[i], all.high[i] + reach[i]) / double{-axes[2][i]};
            span = {std::max(span.x, std::min(ends.x, ends.y)),
                    std::min(span.y, std::max(ends.x, ends.y))};
        }
    }
    return span;
}

/// The distances at which the cascades start, and at which the last one ends.
std::vector<double> split_view(const Frame& frame) {
    Extent seen;
    const glm::mat3 axes = glm::mat3_cast(frame.view.rotation);
    frame.scene.each_box([&](const Box& box) { seen.add(box, axes, frame.view.eye); });
    const double closest = std::max<double>(-seen.high.z, frame.view.near_distance);
    const double farthest = std::min<double>(-seen.low.z, frame.view.far_distance);

    if (frame.view.orthographic()) {
        // Near and far look equally large, so one cascade serves them.
        const glm::dvec2 span = narrow_to_scene({closest, farthest}, frame);
        return {span.x, std::max(span.x, span.y) * 1.001};
    }

    std::vector<double> splits{closest};
    double end = std::max(closest, frame.view.near_distance * nearest_split);
    while (splits.size() <= max_cascades && splits.back() <= farthest) {
        end *= cascade_ratio;
        splits.push_back(end);
    }
    return splits;
}

/// The extent of a slice of the view along `axes`, from the eye.
Extent slice_of(const Frame& frame, double start, double end, const glm::mat3& axes) {
    Extent slice;
    for (const glm::vec2 corner : {glm::vec2(-1, -1), {-1, 1}, {1, -1}, {1, 1}}) {
        for (const double distance : {start, end}) {
            const auto ahead = static_cast<float>(distance);
            slice.add(
                (frame.view.rotation * glm::vec3(corner * frame.lens.half_view_at(ahead), -ahead)) *
                axes);
        }
    }
    return slice;
}

struct Cascade {
    glm::mat4 to_clip;
    float texel_size;
};

/// Covers `region` sideways and `all` in depth. The size moves in steps, and the centre by whole
/// texels of the world, so that shadows do not shimmer when the view or the scene moves.
Cascade fit_cascade(const Extent& region, const Extent& all, const glm::mat3& axes, glm::dvec3 eye,
                    double side) {
    const glm::dvec2 size = glm::dvec2(region.high - region.low);
    const double needed = std::max({size.x, size.y, 1e-9}) / (side - 2 * border_texels);
    const double texel = std::exp2(std::ceil(std::log2(needed) * 3) / 3);
    const glm::dvec2 offset = eye * glm::dmat3(axes);
    const glm::dvec2 centre =
        glm::round((glm::dvec2(region.box().centre) + offset) / texel) * texel - offset;

    const double half = texel * side / 2;
    const glm::mat4 box(glm::orthoRH_ZO(centre.x - half, centre.x + half, centre.y - half,
                                        centre.y + half, -all.high.z - half, -all.low.z + half));
    return {box * glm::mat4(glm::transpose(axes)), static_cast<float>(texel)};
}

} // namespace

ShadowPass::ShadowPass(const Gl& gl) : gl_(&gl), maps_(gl), block_(make_buffer(gl)) {}

void ShadowPass::run(Frame& frame) {
    const std::optional<Lamp>& sun = frame.scene.lighting.sun;
    if (!sun || !sun->shadows || !frame.scene.lighting.settings.shadows) {
        return;
    }
    const glm::mat3 axes = axes_of(*sun);
    Extent all;
    frame.scene.each_box([&](const Box& box) { all.add(box, axes, frame.view.eye); });

    const std::vector<double> splits = all.empty() ? std::vector{0.0} : split_view(frame);
    const std::uint32_t side = shadow_side_for(frame.target.size);
    maps_.reserve(side, splits.size() - 1);

    ShadowBlock block{};
    for (std::size_t i = 1; i < splits.size(); ++i) {
        const Extent region = slice_of(frame, splits[i - 1], splits[i], axes).overlap(all);
        if (region.empty()) {
            continue;
        }
        const Cascade cascade = fit_cascade(region, all, axes, frame.view.eye, side);
        const auto layer = static_cast<GLint>(block.count.x++);
        block.to_clip[layer] = cascade.to_clip;
        block.ends[layer] = static_cast<float>(splits[i]);
        block.texel_sizes[layer] = cascade.texel_size;
        maps_.draw(frame, cascade.to_clip, layer);
    }

    bind_block(*gl_, block_, block);
    maps_.bind(unit::shadows);
    frame.features |= feature::sun_shadows;
}

} // namespace orrery::renderer
