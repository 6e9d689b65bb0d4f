#pragma once

#include "probe.hpp"

#include "engine/fault.hpp"

#include <string>
#include <vector>

namespace orrery {

/// The first place where two worlds differ.
struct Divergence {
    Blame blame;
    Value a; ///< Null where that side has no such row.
    Value b;
    std::vector<std::string> others; ///< The other tables that differ.
};

/// Narrows the difference between two worlds whose hashes differ.
Divergence narrow_down(Probe& a, Probe& b, std::uint64_t tick);

Value to_value(const Divergence& divergence);
std::string describe(const Divergence& divergence);

} // namespace orrery
