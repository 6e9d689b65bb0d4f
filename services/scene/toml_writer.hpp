// Writes values as TOML, laid out as our own scenes are.
#pragma once

#include "reflection/value.hpp"

#include <string>
#include <string_view>

namespace orrery {

/// In quotes only if it must be.
std::string toml_key(std::string_view key);

/// On one line. A number has the fewest digits that bring back its bits. A whole double keeps its
/// ".0", which tells it from an integer in a tagged value, unless it is a part of a vector. Null is
/// written as "", which is no entity.
std::string toml_value(const Value& value);

/// "KEY = VALUE\n". A list that would be too long has a line for each item.
std::string toml_line(std::string_view key, const Value& value);

/// "[HEADER]" and a line for each member, or for `settings`, such a section for each. Each
/// section starts with an empty line.
std::string toml_sections(const std::string& header, const Value::Table& table);

/// "[[KEY]]" and its lines, for each table of the list. Empty unless it holds tables alone.
std::string toml_list_sections(std::string_view key, const Value& list);

/// An `[[entity]]`, with its keys in the order of `key_rank`.
std::string toml_entity(const Value& entity);

/// The keys of a scene, an input or an entity go in ascending rank; most have the same.
int key_rank(std::string_view key);

} // namespace orrery
