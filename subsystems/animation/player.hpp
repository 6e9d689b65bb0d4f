// The systems that advance playback. They pose nothing.
#pragma once

#include "tables.hpp"

namespace orrery::animation {

/// Gives each machine an animator and each animator a playback, and removes playbacks that have
/// lost theirs.
void admit(const Tables& tables);

/// Throws for a mistake in the scene, also in what would play only later.
void check_scene(const Tables& tables, Rigs& rigs);

/// Runs each animator's machine, fades, tracks and layers, with their events and root motion.
void play(const Tables& tables, Rigs& rigs, double seconds);

} // namespace orrery::animation
