#pragma once

#include "tables.hpp"

namespace orrery::animation {

/// Sets the track's clips and their shares: from the entity's blend of the track's name if there is
/// one, and otherwise to the one clip.
void choose_clips(const Tables& tables, std::uint32_t slot, PlaybackTrack& track);

/// Throws if a blend names what is not there, or its points are out of order.
void check_blends(const Tables& tables, std::uint32_t slot, Rig& rig);

} // namespace orrery::animation
