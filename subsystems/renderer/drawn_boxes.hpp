// Finds the boxes round what a scene shows of some entities.
#pragma once

#include "scene.hpp"

#include <orrery/abi/renderer.h>

#include <span>

namespace orrery::renderer {

/// `boxes` starts as zeros, one for each entity. Billboards face a view of `view_rotation`. The
/// cost follows the number of entities, and not the size of the scene.
void find_drawn_boxes(const Scene& scene, glm::quat view_rotation,
                      std::span<const orr_entity> entities, std::span<orr_drawn_box> boxes);

} // namespace orrery::renderer
