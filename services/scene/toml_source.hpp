// What the readers of several files, and of documents, need of TOML beside toml.hpp.
#pragma once

#include "reflection/value.hpp"

#include <cstdint>
#include <string>
#include <string_view>

namespace orrery {

inline constexpr std::uint32_t most_toml_mebibytes = 64;

/// The file in UTF-8, with lines that end in "\n" or "\r\n".
std::string toml_text(std::string_view content);

/// The end of a message about a line that the parser refused: the likely mend, if there is one.
std::string_view toml_hint(std::string_view line, std::string_view complaint);

/// Parses what `toml_text` gave. The values' lines count on from `lines_before`, and an error's
/// does not.
Value parse_toml_text(std::string_view text, std::string_view name, std::uint32_t lines_before);

} // namespace orrery
