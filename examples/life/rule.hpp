#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace life {

/// Bit N of each mask stands for N living neighbours. The default is Conway's rule.
struct Rule {
    std::uint32_t births = 0b1000;
    std::uint32_t survivals = 0b1100;

    friend bool operator==(Rule, Rule) = default;
};

/// Reads "B36/S23", "S23/B36", "B36S23" and "23/36" in either case, and a few names of rules.
std::optional<Rule> parse_rule(std::string_view text);

/// The message for a text that `parse_rule` refuses.
std::string why_unsupported(std::string_view text);

/// As in "B36/S23".
std::string to_string(Rule rule);

} // namespace life
