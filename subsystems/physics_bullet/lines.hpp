#pragma once

#include "simulation.hpp"

namespace orrery::bullet {

/// The lines that show the ORR_LINES in `kinds`.
std::vector<Line> lines_of(Simulation& simulation, std::uint32_t kinds);

} // namespace orrery::bullet
