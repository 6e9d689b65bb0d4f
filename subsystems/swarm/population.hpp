// Keeps the table of boids at the size that the singleton asks for.
#pragma once

#include "rule_reader.hpp"

#include <orrery/system.hpp>

namespace orrery::swarm {

/// Whether the table has the rows below `swarm.count`, and no others.
bool is_filled(const Read<Boid>& boids, const Swarm& swarm);

/// Erases the rows from `swarm.count` on, and puts a new boid in each absent one below it. Throws
/// if the count is past its limit.
void fill(const Write<Boid>& boids, const Swarm& swarm, const Flocks& flocks, const Tick& tick);

} // namespace orrery::swarm
