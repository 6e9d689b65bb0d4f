// Moves a joint's travel over the ground from the pose to the entity.
#pragma once

#include "rig.hpp"
#include "tracks.hpp"

namespace orrery::animation {

/// One tick's motion of the model's frame, seen from where that frame was.
struct Travel {
    DVec3 offset;
    double radians = 0; ///< Around Y.
};

Travel travel_of(const Rig& rig, std::uint32_t clip, const Passage& passage, std::uint32_t joint,
                 bool turns);

/// Brings the joint back over its place at rest, and if it `turns`, to its heading at rest.
void remove_travel(const Rig& rig, std::uint32_t joint, bool turns, Matrix* to_model);

} // namespace orrery::animation
