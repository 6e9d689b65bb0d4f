// Tries every number of some components at the ends of its type.
#pragma once

#include "support/test_engine.hpp"

#include <functional>
#include <string>
#include <vector>

namespace orrery::test {

/// Sets each float and double under `paths` in turn to huge and tiny values, and calls `use` if the
/// field takes the value. `use` may throw a refusal, but none that speaks of a NaN or an infinity.
/// The world is restored after each. Returns how many values were used without a refusal.
int try_extremes(Engine& engine, const std::vector<std::string>& paths,
                 const std::function<void()>& use);

/// The same, with three ticks as the use.
int step_at_extremes(Engine& engine, const std::vector<std::string>& paths);

/// The text of that many entities. "@" in `components` stands for each one's number.
std::string entities(int count, const std::string& components);

} // namespace orrery::test
