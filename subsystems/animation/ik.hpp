// Inverse kinematics. It turns whole subtrees in the model's frame, so no bone changes its length.
#pragma once

#include "rig.hpp"

#include <orrery/components/animation_controls.hpp>

namespace orrery::animation {

/// Whether the joint has a parent and a grandparent.
bool ends_a_limb(const Rig& rig, std::uint32_t joint);

/// `goal` is in the model's frame. Out of reach, the limb points straight at it.
void reach(const Rig& rig, std::uint32_t joint, const LimbTarget& limb, DVec3 goal,
           Matrix* to_model);

void look(const Rig& rig, std::uint32_t joint, const LookTarget& target, DVec3 goal,
          Matrix* to_model);

} // namespace orrery::animation
