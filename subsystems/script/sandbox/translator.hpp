// Parses a script, and edits it where plain Lua would be unbounded, stateful or machine-dependent.
//
//     #a, a ^ b, a .. b        calls of our own operators
//     a function, a loop       starts by subtracting its size from the budget
//     an outer variable = x    first checks that the variable was born in this load, or this call
//
// The result is a chunk that takes what `push_helpers` pushes, and returns the file's top level as
// a function. That function's upvalues `budget_name` and `era_name` are then joined to the
// sandbox's own.
#pragma once

#include "sandbox.hpp"

namespace orrery::script {

constexpr std::string_view reserved_prefix = "__orr_";
constexpr std::string_view budget_name = "__orr_budget";
constexpr std::string_view era_name = "__orr_era";

/// Takes a `source_text`. Throws if it is nested too deeply or uses a reserved name. Other mistakes
/// give a vague error or none, so let Lua compile the source first.
Translation rewrite(std::string_view source, const std::string& file);

} // namespace orrery::script
