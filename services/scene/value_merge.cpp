#include "value_merge.hpp"

#include <orrery/suggestion.hpp>
#include <orrery/value_rules.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <map>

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

void merge_into(Value& base, const Value& over) {
    const auto* members = over.as<Value::Table>();
    if (members != nullptr && members->empty()) {
        return;
    }
    if (const auto* list = base.as<Value::List>(); list != nullptr && members != nullptr) {
        const std::optional<Value::List> vector = with_parts(*list, *members);
        base = vector ? on_line(*vector, base.line()) : over;
        return;
    }
    // One that gives both rotations is refused later, with its own line.
    auto* table = base.edit<Value::Table>();
    if (table == nullptr || members == nullptr ||
        (over.find(rotation_field) != nullptr && over.find(degrees_field) != nullptr)) {
        base = over;
    } else {
        merge_members(*table, *members);
    }
}

} // namespace

Value merged(const Value& base, const Value& over) {
    Value result = base;
    merge_into(result, over);
    return result;
}

void merge_members(Value::Table& table, const Value::Table& over) {
    std::map<std::string_view, const Value*> unmerged;
    for (const auto& [key, member] : over) {
        unmerged[key] = &member;
    }
    std::erase_if(table, [&](const Value::Member& old) {
        return !rival_of(old.first).empty() && unmerged.contains(rival_of(old.first));
    });
    for (auto& [key, old] : table) {
        if (const auto found = unmerged.extract(key)) {
            merge_into(old, *found.mapped());
        }
    }
    for (const auto& [key, member] : over) {
        if (const auto found = unmerged.extract(key)) {
            table.emplace_back(key, *found.mapped());
        }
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
    remove_path(*member->second.edit<Value::Table>(), path.substr(key.size() + 1));
}

std::optional<std::size_t> part_index(std::string_view key) {
    const std::size_t found = std::string_view("xyzwrgba").find(key);
    return key.size() == 1 && found != std::string_view::npos ? std::optional(found % 4)
                                                              : std::nullopt;
}

std::string_view rival_of(std::string_view key) {
    if (key == rotation_field) {
        return degrees_field;
    }
    return key == degrees_field ? rotation_field : "";
}

Value on_line(Value value, std::uint32_t line) {
    value.set_line(line);
    return value;
}

} // namespace orrery
