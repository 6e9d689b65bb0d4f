// What the readers of several files, and of documents, need of TOML beside toml.hpp.
#pragma once

#include "reflection/value.hpp"

#include <cstdint>
#include <string>
#include <string_view>

namespace orrery {

/// The file in UTF-8, with lines that end in "\n" or "\r\n".
std::string toml_text(std::string_view content);

/// Parses what `toml_text` gave. The values' lines count on from `lines_before`, and an error's
/// does not.
Value parse_toml_text(std::string_view text, std::string_view name, std::uint32_t lines_before);

} // namespace orrery
