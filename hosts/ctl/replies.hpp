// How the replies that several verbs share are printed.
#pragma once

#include "verbs.hpp"

#include "program/program.hpp"
#include "remote/client.hpp"

namespace orrery::ctl {

/// The cells of a table, for `as_columns`.
using Rows = std::vector<std::vector<std::string>>;

/// Null for an empty string, which is how the service says "none".
Value or_null(const std::string& text);

/// "1 row", "2 rows".
std::string counted(std::size_t count, std::string_view noun);

/// "physics.step", or for a command, "an edit (set)".
std::string cause_text(const std::string& module, const std::string& system);

/// The tick, the entity count and the hash, then a line for each thing out of the ordinary.
std::string status_text(const api::Status& status);

/// The JSON is the status with `members` laid over it, so that every verb's has the same core.
void print(const Console& console, const api::Status& status, const Value::Table& members,
           std::string_view text);

void print(const Console& console, const api::Status& status);
void print(const Console& console, const api::Values& values);

} // namespace orrery::ctl
