#include "toml_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace orrery {
namespace {

constexpr std::size_t longest_line = 120;

std::string real(double number, const std::string& digits, bool keeps_point) {
    const bool is_bare = digits.find_first_not_of("-0123456789") == std::string::npos;
    return is_bare && (keeps_point || (number == 0 && std::signbit(number))) ? digits + ".0"
                                                                             : digits;
}

/// A reader rounds to a double first, and for a few floats that leads the shortest digits astray.
std::string shortest(float number) {
    const std::string digits = fmt::to_string(number);
    double read = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), read);
    const bool returns = static_cast<float>(read) == number || std::isnan(number);
    return real(number, returns ? digits : fmt::format("{:.9g}", number), false);
}

bool is_number(const Value& value) {
    return value.number().has_value();
}

std::string written(const Value& value, bool in_vector) {
    std::vector<std::string> parts;
    if (const auto* table = value.as<Value::Table>()) {
        for (const auto& [key, member] : *table) {
            parts.push_back(toml_key(key) + " = " + written(member, false));
        }
        return parts.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(parts, ", "));
    }
    if (const auto* list = value.as<Value::List>()) {
        const bool is_vector = list->size() == 3 && std::ranges::all_of(*list, is_number);
        for (const Value& item : *list) {
            parts.push_back(written(item, is_vector));
        }
        return fmt::format("[{}]", fmt::join(parts, ", "));
    }
    if (const auto* number = value.as<float>()) {
        return shortest(*number);
    }
    if (const auto* number = value.as<double>()) {
        return real(*number, fmt::to_string(*number), !in_vector);
    }
    if (value.as<std::uint64_t>() != nullptr && !value.signed_integer()) {
        return '"' + to_text(value) + '"';
    }
    return value.is_null() ? "\"\"" : to_text(value);
}

std::string lines_of(const Value::Table& table) {
    std::string text;
    for (const auto& [key, member] : table) {
        text += toml_line(toml_key(key), member);
    }
    return text;
}

Value::Table ranked(Value::Table table) {
    std::ranges::stable_sort(table, {},
                             [](const Value::Member& member) { return key_rank(member.first); });
    return table;
}

} // namespace

std::string toml_key(std::string_view key) {
    const auto is_bare = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
               c == '_' || c == '-';
    };
    return !key.empty() && std::ranges::all_of(key, is_bare) ? std::string(key) : to_text(key);
}

std::string toml_value(const Value& value) {
    return written(value, false);
}

std::string toml_line(std::string_view key, const Value& value) {
    std::string line = fmt::format("{} = {}\n", key, toml_value(value));
    const auto* list = value.as<Value::List>();
    if (line.size() > longest_line && list != nullptr && !std::ranges::all_of(*list, is_number)) {
        line = fmt::format("{} = [\n", key);
        for (const Value& item : *list) {
            line += fmt::format("    {},\n", toml_value(item));
        }
        line += "]\n";
    }
    return line;
}

std::string toml_sections(const std::string& header, const Value::Table& table) {
    const auto is_table = [](const Value::Member& member) {
        return member.second.as<Value::Table>() != nullptr;
    };
    if (header != "settings" || table.empty() || !std::ranges::all_of(table, is_table)) {
        return fmt::format("\n[{}]\n{}", header, lines_of(table));
    }
    std::string text;
    for (const auto& [key, member] : table) {
        text += toml_sections(header + '.' + toml_key(key), *member.as<Value::Table>());
    }
    return text;
}

std::string toml_list_sections(std::string_view key, const Value& list) {
    if (list.as<Value::List>() == nullptr) {
        return "";
    }
    std::string text;
    for (const Value& item : *list.as<Value::List>()) {
        if (item.as<Value::Table>() == nullptr) {
            return "";
        }
        text +=
            fmt::format("\n[[{}]]\n{}", toml_key(key), lines_of(ranked(*item.as<Value::Table>())));
    }
    return text;
}

std::string toml_entity(const Value& entity) {
    // An inline table cannot be broken, so one that is too long becomes a section, after the rest.
    std::string lines = "[[entity]]\n";
    std::string sections;
    const auto add = [&](const std::string& key, const Value& value) {
        const std::string line = toml_line(key, value);
        if (line.size() > longest_line && value.as<Value::Table>() != nullptr) {
            sections += toml_sections("entity." + key, *value.as<Value::Table>()).substr(1);
        } else {
            lines += line;
        }
    };
    for (const auto& [key, value] : ranked(*entity.as<Value::Table>())) {
        if (key == "children" && value.as<Value::Table>() != nullptr) {
            for (const auto& [child, overrides] : *value.as<Value::Table>()) {
                add("children." + toml_key(child), overrides);
            }
        } else {
            add(toml_key(key), value);
        }
    }
    return lines + sections;
}

int key_rank(std::string_view key) {
    constexpr std::array<std::string_view, 21> order{
        "seed",      "tick_rate", "include", "plugins",  "assets", "use",      "settings",
        "actions",   "tick",      "action",  "name",     "prefab", "remove",   "parent",
        "transform", "velocity",  "body",    "collider", "",       "children", "input"};
    const auto* const found = std::ranges::find(order, key);
    return static_cast<int>((found != order.end() ? found : std::ranges::find(order, "")) -
                            order.begin());
}

} // namespace orrery
