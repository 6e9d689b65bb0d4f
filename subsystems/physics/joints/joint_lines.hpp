#pragma once

#include "world/objects.hpp"

#include <orrery/physics.hpp>

#include <vector>

namespace orrery::physics {

/// Each joint's anchors, axis and limits. A slack joint has none.
void draw_joints(const Tables& tables, const Objects& objects, std::vector<Line>& lines);

} // namespace orrery::physics
