#pragma once

#include "subsystems/swarm/rule.hpp"

namespace orrery::test {

/// One step of the rule in docs/guides/swarm.md, in plain 64-bit integers, with no grid and no
/// sorting.
std::vector<Boid> reference_step(const std::vector<Boid>& boids, const swarm::Rule& rule);

} // namespace orrery::test
