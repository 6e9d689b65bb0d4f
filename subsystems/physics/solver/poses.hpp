#pragma once

#include "sweeps.hpp"
#include "world/objects.hpp"

#include <cstdint>
#include <vector>

namespace orrery::physics {

/// Writes the new pose and velocity of each active dynamic body, times how long it has been still,
/// and moves the kinematic ones. Returns the bodies whose wait for sleep differs from their
/// record's.
std::vector<Object*> store_poses(const Tables& tables, Objects& objects, const Surroundings& around,
                                 Jobs jobs);

} // namespace orrery::physics
