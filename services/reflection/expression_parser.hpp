#pragma once

#include "expression.hpp"

#include <string_view>

namespace orrery {

/// any     = all { "or" all }
/// all     = term { "and" term }
/// term    = "not" term | "(" any ")" | operand [ comparison operand ]
/// operand = number | "true" | "false" | a string in quotes | a path | a path in backticks
Expression::Node parse_expression(std::string_view text);

} // namespace orrery
