#pragma once

#include "batcher.hpp"

namespace orrery::renderer {

/// How a view fills a picture. At distance d, half of what it shows is `slopes * d + spans` wide
/// and high: an orthographic view has only spans, and a perspective one only slopes.
struct Lens {
    Lens(const View& view, orr_size size);

    [[nodiscard]] glm::vec2 half_view_at(float distance) const { return slopes * distance + spans; }

    glm::vec2 slopes{0};
    glm::vec2 spans{0};
    glm::vec2 depth_terms{0}; ///< As in shaders/frame.glsl.
};

Projection projection_of(const View& view, orr_size size);

} // namespace orrery::renderer
