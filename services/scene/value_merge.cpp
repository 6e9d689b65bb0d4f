#include "value_merge.hpp"

#include <orrery/suggestion.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace orrery {
namespace {

/// Nothing unless the list is a vector that has all those parts.
std::optional<Value::List> with_parts(Value::List list, const Value::Table& parts) {
    if (!std::ranges::all_of(list, [](const Value& item) { return item.number().has_value(); })) {
        return std::nullopt;
    }
    for (const auto& [key, part] : parts) {
        if (key == "a" && list.size() == 3) {
            list.emplace_back();
        }
        const std::optional<std::size_t> index = part_index(key);
        if (!index || *index >= list.size()) {
            return std::nullopt;
        }
        list[*index] = part;
    }
    return list;
}

} // namespace

Value merged(const Value& base, const Value& over) {
    const auto* members = over.as<Value::Table>();
    if (members == nullptr) {
        return over;
    }
    if (members->empty()) {
        return base;
    }
    if (const auto* list = base.as<Value::List>()) {
        std::optional<Value::List> vector = with_parts(*list, *members);
        return vector ? on_line(std::move(*vector), base.line()) : over;
    }
    if (base.as<Value::Table>() == nullptr) {
        return over;
    }
    Value::Table table = *base.as<Value::Table>();
    for (const auto& [key, member] : *members) {
        if (over.find(rival_of(key)) != nullptr && !rival_of(key).empty()) {
            return over; // It gives both, which is refused with its own line.
        }
        merge_member(table, key, member);
    }
    return on_line(std::move(table), base.line());
}

void merge_member(Value::Table& table, std::string_view key, const Value& over) {
    if (const std::string_view rival = rival_of(key); !rival.empty()) {
        std::erase_if(table, [rival](const Value::Member& one) { return one.first == rival; });
    }
    if (const auto old = std::ranges::find(table, key, &Value::Member::first); old != table.end()) {
        old->second = merged(old->second, over);
    } else {
        table.emplace_back(key, over);
    }
}

void remove_path(Value::Table& table, std::string_view path) {
    const std::string_view key = path.substr(0, path.find('.'));
    const auto member = std::ranges::find(table, key, &Value::Member::first);
    if (member == table.end()) {
        std::vector<std::string_view> known;
        for (const auto& [other, value] : table) {
            known.emplace_back(other);
        }
        throw Error(fmt::format("the prefab gives no \"{}\"{}", key, suggest(key, known)));
    }
    if (key == path) {
        table.erase(member);
        return;
    }
    if (member->second.as<Value::Table>() == nullptr) {
        throw Error(fmt::format("the prefab gives \"{}\" as {}, which can only be removed whole",
                                key, describe(member->second)));
    }
    Value::Table inner = *member->second.as<Value::Table>();
    remove_path(inner, path.substr(key.size() + 1));
    member->second = on_line(std::move(inner), member->second.line());
}

std::optional<std::size_t> part_index(std::string_view key) {
    const std::size_t found = std::string_view("xyzwrgba").find(key);
    return key.size() == 1 && found != std::string_view::npos ? std::optional(found % 4)
                                                              : std::nullopt;
}

std::string_view rival_of(std::string_view key) {
    if (key == "rotation") {
        return "euler_degrees";
    }
    return key == "euler_degrees" ? "rotation" : "";
}

Value on_line(Value value, std::uint32_t line) {
    value.set_line(line);
    return value;
}

} // namespace orrery
