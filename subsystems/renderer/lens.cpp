#include "lens.hpp"

#include <algorithm>
#include <cmath>

namespace orrery::renderer {

Lens::Lens(const View& view, orr_size size) {
    const glm::vec2 shape(static_cast<float>(size.width) / static_cast<float>(size.height), 1);
    if (view.orthographic()) {
        // Its depth is even, so it needs an end.
        const float depth = std::isfinite(view.far_distance)
                                ? view.far_distance - view.near_distance
                                : 1000 * view.height;
        spans = shape * view.height / 2.0F;
        depth_terms = glm::vec2(1, view.near_distance + depth) / depth;
    } else {
        const float x = view.near_distance / (view.far_distance - view.near_distance);
        slopes = shape * std::tan(view.field_of_view / 2);
        depth_terms = {x, view.near_distance * (1 + x)};
    }
}

Projection projection_of(const View& view, orr_size size) {
    const Lens lens(view, size);
    const glm::vec2 half = lens.half_view_at(1);
    const float flat = view.orthographic() ? 1 : 0;
    const glm::mat4 to_clip({1 / half.x, 0, 0, 0}, {0, 1 / half.y, 0, 0},
                            {0, 0, lens.depth_terms.x, flat - 1}, {0, 0, lens.depth_terms.y, flat});
    return {.eye = view.eye,
            .to_clip = to_clip * glm::mat4_cast(glm::conjugate(view.rotation)),
            .pixels_per_metre = static_cast<float>(size.height) / (2 * half.y),
            .orthographic = view.orthographic()};
}

} // namespace orrery::renderer
