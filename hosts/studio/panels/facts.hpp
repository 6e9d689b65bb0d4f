// Shows what was found, and why something was refused.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace orrery {
struct Blame;
}

namespace orrery::studio {

/// A line with a label and a value, unless that is empty. It is the landmark "LABEL: VALUE".
void draw_fact(std::string_view label, const std::string& value);
void draw_blame(const Blame& blame);

/// Runs `deed`, and returns why it failed, or nothing.
std::string refusal_of(const std::function<void()>& deed);
void draw_refusal(const std::string& refusal);

} // namespace orrery::studio
