// Reads the table that a file returns.
#pragma once

#include "runtime.hpp"

#include <array>
#include <span>
#include <string>
#include <vector>

namespace orrery::script {

/// What an entity's script has, and what a plugin has.
inline constexpr std::array script_functions{"start", "on_event", "tick", "present"};
inline constexpr std::array plugin_parts{"components", "singletons", "events", "systems"};

/// Throws an error that suggests a key, if the table at `index` has one that is not among `known`.
void check_keys(Runtime& runtime, int index, const std::string& label,
                const std::vector<std::string_view>& known);

enum class NearMiss : std::uint8_t {
    letter_case,
    any ///< Also a slip in typing, or what another engine calls it.
};

/// For a table that may have keys of its own. Throws if it lacks one of `keys`, and has a value of
/// the Lua type `type` under a name that seems meant as that.
void check_near_misses(Runtime& runtime, int index, int type, const std::string& label,
                       std::span<const char* const> keys, NearMiss kind = NearMiss::any);

/// The field is a list of strings, one string, or nothing.
std::vector<std::string> names_at(Runtime& runtime, int table, const char* key,
                                  const std::string& label);

std::string with_commas(const std::vector<std::string>& names);

} // namespace orrery::script
