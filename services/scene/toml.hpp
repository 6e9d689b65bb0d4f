// Reads TOML into values that remember their lines.
#pragma once

#include "reflection/value.hpp"

#include <string>
#include <string_view>

namespace orrery {

/// Takes UTF-8, or UTF-16 with a byte order mark. An error starts with "NAME:LINE: ".
Value parse_toml(std::string_view content, std::string_view name);

/// A TOML value or else a bare string, as typed on a command line. Throws if it starts as a list or
/// a table, and is none.
Value parse_value(std::string_view typed);

/// The two sides of "PATH=VALUE", as typed on a command line.
struct Assignment {
    std::string path;
    Value value;
};

Assignment parse_assignment(std::string_view text);

} // namespace orrery
