#pragma once

#include "filter.hpp"
#include "probe.hpp"

#include "engine/fault.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace orrery {

/// The first place where two worlds differ, or where one broke a rule.
struct Divergence {
    Blame blame;
    Value a; ///< Null where that side has no such row, or its value is not known.
    Value b;

    /// Some of what else differs: paths, or where only hashes are known, tables.
    std::vector<std::string> others;

    /// What happened, if it is not a difference of two values; or why less is known than usual.
    std::string note;
};

/// Narrows by hashes from tables to blocks, then compares rows. None if no difference counts.
std::optional<Divergence> narrow_down(const WorldProbe& a, const WorldProbe& b, std::uint64_t tick,
                                      const Filter& filter = {});

/// Once the module is known, names the script to blame: that of the system, or else, for the module
/// "script", that of the entity in `world`.
void name_source(Blame& blame, std::string_view of_system, const WorldProbe& world);

/// Whether the world has any value that counts.
bool holds_anything(const WorldProbe& world, const Filter& filter);

/// The tables whose entry, the XOR of the two sides' hashes, is not zero and that the filter
/// concerns. Those that people know come first, because a subsystem's own mostly differ along with
/// them.
std::vector<std::string> tables_to_blame(const std::map<std::string, std::uint64_t>& differences,
                                         const Filter& filter);

Value to_value(const std::optional<Divergence>& divergence);

/// A line for each thing that is known. `a` and `b` say what the two sides are.
std::string describe(const Divergence& divergence, std::string_view a, std::string_view b);

} // namespace orrery
