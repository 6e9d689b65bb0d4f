// Lays one file's values over another's.
#pragma once

#include "reflection/value.hpp"

#include <optional>
#include <string_view>

namespace orrery {

/// Tables merge key by key, at any depth, and a table of a vector's parts changes those parts of a
/// list. Anything else is replaced.
Value merged(const Value& base, const Value& over);

/// The same for a table, in place. `rotation` and `euler_degrees` replace each other.
void merge_members(Value::Table& table, const Value::Table& over);

/// Takes out a path such as "script.vars.speed". Throws an error that suggests a key if it is not
/// there.
void remove_path(Value::Table& table, std::string_view path);

/// The place in its list of a vector's or a colour's part, such as "y".
std::optional<std::size_t> part_index(std::string_view key);

/// The key that must go when this one is given; empty for most.
std::string_view rival_of(std::string_view key);

/// `value`, as if it were written on that line.
Value on_line(Value value, std::uint32_t line);

} // namespace orrery
