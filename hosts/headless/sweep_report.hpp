#pragma once

#include "program/program.hpp"
#include "sweep/tally.hpp"

#include <string>

namespace orrery {

/// Prints the results of a complete sweep, writes them as JUnit XML unless `junit` is empty, and
/// returns how the program should end.
Outcome report_sweep(const sweep::Plan& plan, const sweep::Tally& tally, const std::string& junit,
                     const Output& output);

} // namespace orrery
