#include "value_shape.hpp"

#include <orrery/suggestion.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace orrery {

void refuse(std::string_view what, std::string_view wanted, const Value& value) {
    throw ValueError(value, fmt::format("{} must be {}, not {}", what, wanted, describe(value)));
}

void check_keys(const Value& table, std::string_view owner,
                const std::vector<std::string_view>& known) {
    for (const auto& [key, member] : expect<Value::Table>(table, owner, "a table")) {
        if (std::ranges::find(known, key) == known.end()) {
            throw ValueError(
                member, fmt::format("{} has no key \"{}\"{}", owner, key, suggest(key, known)));
        }
    }
}

std::vector<const Value*> strings_in(const Value* value, std::string_view what, std::size_t most) {
    std::vector<const Value*> strings;
    if (value != nullptr) {
        const auto* list = value->as<Value::List>();
        for (const Value& item : list != nullptr ? std::span(*list) : std::span(value, 1)) {
            expect<std::string>(item, what, "a list of strings");
            strings.push_back(&item);
        }
        if (strings.size() > most) {
            refuse(what, fmt::format("a list of at most {}", most), *value);
        }
    }
    return strings;
}

void check_count(std::size_t count, std::size_t most, std::string_view what, const Value& last) {
    if (count > most) {
        throw ValueError(last, fmt::format("a scene has at most {} {}", most, what));
    }
}

} // namespace orrery
