#include "rule.hpp"

#include "text.hpp"

#include <array>
#include <utility>

namespace life {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 5> named_rules{
    {{"life", "b3/s23"},
     {"conway", "b3/s23"},
     {"conway'slife", "b3/s23"},
     {"highlife", "b36/s23"},
     {"seeds", "b2/s"}}};

/// Takes the counts of neighbours off the front of `text`, and returns a bit for each.
std::uint32_t take_counts(std::string_view& text) {
    std::uint32_t counts = 0;
    for (; !text.empty() && text[0] >= '0' && text[0] <= '8'; text.remove_prefix(1)) {
        counts |= 1U << (text[0] - '0');
    }
    return counts;
}

std::string digits_of(std::uint32_t counts) {
    std::string digits;
    for (int count = 0; count <= 8; ++count) {
        if ((counts >> count & 1U) != 0) {
            digits += static_cast<char>('0' + count);
        }
    }
    return digits;
}

} // namespace

std::optional<Rule> parse_rule(std::string_view text) {
    const std::string plain = squeezed(text);
    text = plain;
    for (const auto& [name, rule] : named_rules) {
        text = text == name ? rule : text;
    }

    const bool births_first = take(text, "b");
    const bool lettered = births_first || take(text, "s");
    const std::uint32_t first = take_counts(text);
    const bool slash = take(text, "/");
    const bool parted = lettered ? take(text, births_first ? "s" : "b") : slash;
    const std::uint32_t second = take_counts(text);
    if (!parted || !text.empty()) {
        return std::nullopt;
    }
    return births_first ? Rule{first, second} : Rule{second, first};
}

std::string why_unsupported(std::string_view text) {
    const std::size_t colon = text.find(':');
    const bool bounded = colon != std::string_view::npos && parse_rule(text.substr(0, colon));
    return "the rule " + in_quotes(text) + " is not supported; " +
           (bounded ? "set life.rule to the part before the colon, and give the grid's shape with "
                      "life.size and life.wrap"
                    : "a rule has two states and counts up to 8 neighbours, as in \"B3/S23\"");
}

std::string to_string(Rule rule) {
    return 'B' + digits_of(rule.births) + "/S" + digits_of(rule.survivals);
}

} // namespace life
