#include "filter.hpp"

#include <orrery/error.hpp>

#include <algorithm>

namespace orrery {
namespace {

struct Pattern {
    explicit Pattern(std::string_view text) : place(text) {
        if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
            entity = text.substr(0, slash);
            place = text.substr(slash + 1);
        }
    }

    std::string_view entity;
    std::string_view place;
};

/// Whether `inner` is `outer` or lies below it.
bool is_within(std::string_view inner, std::string_view outer) {
    return outer.empty() || inner == outer ||
           (inner.starts_with(outer) && (inner[outer.size()] == '.' || inner[outer.size()] == '['));
}

/// A place without its indices, which is how tables are named.
std::string without_indices(std::string_view place) {
    std::string plain;
    bool in_index = false;
    for (const char c : place) {
        in_index = in_index || c == '[';
        if (!in_index) {
            plain += c;
        }
        in_index = in_index && c != ']';
    }
    return plain;
}

} // namespace

bool Filter::concerns(std::string_view table) const {
    const auto overlaps = [&](const std::string& text) {
        const std::string place = without_indices(Pattern(text).place);
        return is_within(table, place) || is_within(place, table);
    };
    const auto covers = [&](const std::string& text) {
        return Pattern(text).entity.empty() && is_within(table, text);
    };
    return (only.empty() || std::ranges::any_of(only, overlaps)) &&
           std::ranges::none_of(ignore, covers);
}

bool Filter::concerns(std::string_view entity, std::string_view place) const {
    const std::string plain = without_indices(place);
    const auto covers = [&](const std::string& text) {
        const Pattern pattern(text);
        return (pattern.entity.empty() || pattern.entity == entity) &&
               (is_within(place, pattern.place) || is_within(plain, pattern.place));
    };
    const auto overlaps = [&](const std::string& text) {
        const Pattern pattern(text);
        return covers(text) ||
               ((pattern.entity.empty() || pattern.entity == entity) &&
                (is_within(pattern.place, place) || is_within(pattern.place, plain)));
    };
    return (only.empty() || std::ranges::any_of(only, overlaps)) &&
           std::ranges::none_of(ignore, covers);
}

void Filter::check_spelling(const std::function<bool(const Filter&)>& finds_anything) const {
    for (const std::string& pattern : only) {
        if (!finds_anything({.only = {pattern}})) {
            throw Error("--only: neither side has anything at \"" + pattern +
                        "\"; check its spelling");
        }
    }
}

} // namespace orrery
