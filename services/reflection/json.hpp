#pragma once

#include "value.hpp"

#include <string>

namespace orrery {

/// On one line. A float has the fewest digits that bring back its bits. An integer past 2^53
/// becomes a string, because many readers would round it, and so do NaN and the infinities.
std::string to_json(const Value& value);

/// Throws if the text is not JSON.
Value parse_json(std::string_view text);

} // namespace orrery
