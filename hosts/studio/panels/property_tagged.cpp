// The property grid's lines for tagged values, such as a script's variables.
#include "property_grid.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery::studio {
namespace {

bool are_reals(const Value& value, std::size_t count) {
    const auto* list = value.as<Value::List>();
    return list != nullptr && list->size() == count &&
           std::ranges::all_of(*list, [](const Value& part) {
               return part.as<double>() != nullptr || part.as<float>() != nullptr;
           });
}

/// The type of field that it is edited as; `ORR_TYPE_TAGGED` for a table, a list or nothing.
std::uint32_t type_of(const Value& value) {
    if (const auto* table = value.as<Value::Table>(); table != nullptr && table->size() == 1) {
        const auto& [word, inner] = table->front();
        const auto* id = inner.as<std::string>();
        if (word == "entity" && (inner.is_null() || (id != nullptr && parse_entity_id(*id)))) {
            return ORR_TYPE_ENTITY;
        }
        return word == "rotation" && are_reals(inner, 4) ? ORR_TYPE_QUAT : ORR_TYPE_TAGGED;
    }
    if (value.number()) {
        return value.as<double>() != nullptr ? ORR_TYPE_F64 : ORR_TYPE_I64;
    }
    if (value.as<bool>() != nullptr) {
        return ORR_TYPE_BOOL;
    }
    if (value.as<std::string>() != nullptr) {
        return ORR_TYPE_TEXT;
    }
    return are_reals(value, 3) ? ORR_TYPE_DVEC3 : ORR_TYPE_TAGGED;
}

bool is_reachable(std::string_view key) {
    return !key.empty() && key.find_first_of("./[") == std::string_view::npos;
}

Value::Table new_entries() {
    return {{"Number", 0.0},
            {"Whole number", 0},
            {"True or false", false},
            {"Text", ""},
            {"Vector", Value::List{0.0, 0.0, 0.0}},
            {"Rotation", Value::Table{{"rotation", Value::List{0, 0, 0, 1}}}},
            {"Entity", Value::Table{{"entity", ""}}},
            {"Table", Value::Table{}}};
}

} // namespace

void PropertyGrid::draw_tagged(const Line& line) {
    const orr_field& field = line.place.field;
    Line typed = line;
    typed.may_differ =
        line.may_differ && (!line.is_in_row || differs_in(field.offset, orr_field_size(&field)));
    typed.is_in_row = false;
    typed.is_tagged = true;
    typed.place.field = {.type = type_of(line.value)};
    if (typed.place.field.type == ORR_TYPE_TAGGED) {
        draw_entries(typed);
        return;
    }
    if (const auto* table = line.value.as<Value::Table>()) {
        typed.value = table->front().second;
    }
    draw_line(typed);
}

void PropertyGrid::draw_entries(const Line& line) {
    const auto* list = line.value.as<Value::List>();
    const auto* table = line.value.as<Value::Table>();
    std::size_t length = list != nullptr ? list->size() : 0;
    length += table != nullptr ? table->size() : 0;
    if (!draw_group(line, fmt::format("{} {}", length, length == 1 ? "entry" : "entries"),
                    depth_ == 0, [&] { offer_entry(line); })) {
        return;
    }
    draw_page(line.path(), length, [&](std::uint32_t index) {
        Line entry{.place = line.place,
                   .name = list != nullptr ? fmt::format("[{}]", index) : (*table)[index].first,
                   .value = list != nullptr ? (*list)[index] : (*table)[index].second,
                   .is_in_row = false,
                   .may_differ = line.may_differ};
        entry.place.label += list != nullptr ? entry.name : '.' + entry.name;
        entry.is_unreachable =
            line.is_unreachable || (list == nullptr && !is_reachable(entry.name));
        if (entry.is_unreachable) {
            entry.may_differ = false;
        } else {
            entry.removal = list != nullptr
                                ? removal_from(line.path(), index)
                                : FieldEdit{line.path(), entry.path(),
                                            [](const Value& /*old*/) { return Value(); }};
        }
        draw_tagged(entry);
    });
}

void PropertyGrid::offer_entry(const Line& line) {
    if (ui::icon_button(ui::Icon::plus, "Add to " + line.path())) {
        ImGui::OpenPopup("entry");
    }
    ui::tooltip("Add an entry.");
    if (!ImGui::BeginPopup("entry")) {
        return;
    }
    const bool is_list = line.value.as<Value::List>() != nullptr;
    if (!is_list) {
        ui::search_box("Its name", typed_, ui::em(10));
    }
    const bool can_add = is_list || (is_reachable(typed_) && line.value.find(typed_) == nullptr);
    for (const Value::Member& kind : new_entries()) {
        if (!ui::menu_item(kind.first, nullptr, can_add)) {
            continue;
        }
        opened_[line.path()] = true;
        const auto grow = [added = kind.second](const Value& old) {
            const auto* before = old.as<Value::List>();
            Value::List list = before != nullptr ? *before : Value::List();
            list.push_back(added);
            return list;
        };
        is_list ? edits_.ask({line.path(), line.path(), grow, line.path()})
                : edits_.set(line.path(), line.path() + '.' + typed_, kind.second);
    }
    ImGui::EndPopup();
}

} // namespace orrery::studio
