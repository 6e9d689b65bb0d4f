#pragma once

#include "reflection/value.hpp"

#include <string>
#include <string_view>

namespace orrery {

/// Changes a text of TOML that holds `before` as little as it takes to hold `after`. Comments, and
/// the order, spelling and layout of all else, stay. The text ends with a line, unless it is empty.
std::string patched_toml(std::string text, const Value& before, const Value& after,
                         std::string_view line_end);

/// With each "\n" replaced.
std::string with_line_ends(std::string_view text, std::string_view line_end);

} // namespace orrery
