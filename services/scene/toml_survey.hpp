// One pass over a text before the parser sees it. The parser recurses once for each part of a
// dotted key, and takes about 200 bytes for each value.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace orrery {

/// A header, and the lines up to the next.
struct TomlSection {
    enum class Kind : std::uint8_t {
        entity,         ///< `[[entity]]`.
        part_of_entity, ///< Any other header that starts with `entity`.
        quoted,         ///< Its first key is in quotes, and so may be either of those.
        other
    };

    Kind kind = Kind::other;
    std::uint32_t lines_before = 0;
    std::string_view text;

    /// In its keys. A header counts as one too, but for `[[entity]]` and `[[input]]`.
    std::size_t dots = 0;
};

/// The sections make up the whole text, and the first has no header. Throws a `ValueError` if the
/// text nests too deep or has too many values. Other mistakes are left to the parser.
std::vector<TomlSection> survey_toml(std::string_view text);

/// Where the string that starts at `begin` ends. One that is not closed ends with its line, or if
/// it may have several, with the text.
std::size_t end_of_toml_string(std::string_view text, std::size_t begin);

} // namespace orrery
