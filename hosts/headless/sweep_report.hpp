#pragma once

#include "launch/junit.hpp"
#include "program/program.hpp"
#include "sweep/tally.hpp"

namespace orrery {

/// Prints and writes the results of a complete sweep, and returns how the program should end.
Outcome report_sweep(const sweep::Plan& plan, const sweep::Tally& tally, const JunitReport& junit,
                     const Output& output);

} // namespace orrery
