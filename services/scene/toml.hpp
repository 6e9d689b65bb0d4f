// Reads TOML into values that remember their lines.
#pragma once

#include "reflection/value.hpp"

#include <string>
#include <string_view>

namespace orrery {

/// Takes UTF-8, or UTF-16 with a byte order mark. An error starts with "NAME:LINE: ".
Value parse_toml(std::string_view content, std::string_view name);

/// The two sides of "PATH=VALUE", as typed on a command line.
struct Assignment {
    std::string path;
    Value value;
};

/// VALUE is TOML, or else a bare string.
Assignment parse_assignment(std::string_view text);

} // namespace orrery
