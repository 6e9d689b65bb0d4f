// Where each header, key and value lies in a text of TOML. The parser does not keep that.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

/// The keys that lead to a value. An item of a list is a key that no TOML can have: see `item_key`.
using KeyPath = std::vector<std::string>;

std::string item_key(std::size_t index);
bool is_item_key(std::string_view key);

/// Whether `path` is `prefix`, or lies below it.
bool starts_with(const KeyPath& path, const KeyPath& prefix);

struct TomlPiece {
    enum class Kind : unsigned char {
        header,
        line,   ///< A key and its value, on lines of their own.
        member, ///< A key and its value in an inline table.
        item    ///< A value in a list.
    };

    Kind kind = Kind::line;
    KeyPath path;
    std::size_t base = 0; ///< How many of its keys come from the header or the table around it.

    /// A header and a line take whole lines, with their comment and their line's end.
    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t value_begin = 0;
    std::size_t value_end = 0;
};

/// In the order of their beginnings. The text must have been parsed, and so be valid.
std::vector<TomlPiece> outline_of(std::string_view text);

} // namespace orrery
