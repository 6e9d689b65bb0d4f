// What `orrery info` and `orrery diff` make of a match's mismatch report.
#pragma once

#include "netplay/mismatch_report.hpp"
#include "program/program.hpp"
#include "verification/filter.hpp"

#include <string>

namespace orrery {

Value describe_mismatch(const MismatchReport& report);

/// The host is side `a`. It needs none of the game's modules.
Outcome diff_mismatch(const std::string& file, const Filter& filter, const Output& output);

} // namespace orrery
