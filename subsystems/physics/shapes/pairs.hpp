#pragma once

#include "collide.hpp"

namespace orrery::physics {

/// A shape that dips below the plane of a box's face by less than this part of the smallest half
/// extent is only skimming it.
inline constexpr float skimming_depth = 0.005F;

Manifold collide_boxes(Vec3 half_a, Vec3 half_b, Quat rotation_b, const Encounter& encounter);

} // namespace orrery::physics
