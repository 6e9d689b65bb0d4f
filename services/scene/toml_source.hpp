// What the readers of several files, and of documents, need of TOML beside toml.hpp.
#pragma once

#include "reflection/value.hpp"

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace orrery {

/// Its bytes. Throws if there are more than a file of TOML may have.
std::string read_toml_file(const std::filesystem::path& file);

inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

/// The file in UTF-8 without a byte order mark, and with lines that end in "\n" or "\r\n". An error
/// starts with `name`.
std::string toml_text(std::string_view content, std::string_view name);

/// The end of a message about a line that the parser refused: the likely mend, if there is one.
std::string_view toml_hint(std::string_view line, std::string_view complaint);

/// Parses what `toml_text` gave. The values' lines count on from `lines_before`, and an error's
/// does not.
Value parse_toml_text(std::string_view text, std::string_view name, std::uint32_t lines_before);

} // namespace orrery
