#include "catalogue.hpp"

#include "stack.hpp"

#include <orrery/suggestion.hpp>
#include <orrery/value_rules.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace orrery::script {

const Place::Member* Place::find(lua_State* lua, int index) const {
    const void* key = lua_topointer(lua, index);
    for (const Member& candidate : members) {
        if (candidate.key == key) {
            return &candidate;
        }
    }
    // Lua does not intern long strings, and the parts of a vector also go by number.
    if (lua_type(lua, index) == LUA_TSTRING) {
        const auto found = std::ranges::find(members, text_at(lua, index), &Member::name);
        return found != members.end() ? &*found : nullptr;
    }
    const lua_Integer number = is_vector() ? lua_tointegerx(lua, index, nullptr) : 0;
    return number >= 1 && number <= std::ssize(members) ? &members[number - 1] : nullptr;
}

const Place::Member* Place::rotation_named_in_degrees(lua_State* lua, int index) const {
    if (lua_type(lua, index) != LUA_TSTRING || text_at(lua, index) != degrees_field) {
        return nullptr;
    }
    const auto found = std::ranges::find(members, rotation_field, &Member::name);
    return found != members.end() && found->place->is(ORR_TYPE_QUAT) ? &*found : nullptr;
}

const Place::Member& Place::member(lua_State* lua, int index) const {
    if (const Member* found = find(lua, index)) {
        return *found;
    }
    if (lua_type(lua, index) != LUA_TSTRING) {
        throw Error(fmt::format("{} has no field {}", label, describe(lua, index)));
    }
    std::vector<std::string_view> known(members.size());
    std::ranges::transform(members, known.begin(), &Member::name);
    const std::string_view name = text_at(lua, index);
    throw Error(fmt::format("{} has no field \"{}\"{}", label, name, suggest(name, known)));
}

const void* intern(lua_State* lua, std::string_view text) {
    luaL_checkstack(lua, 2, nullptr);
    push(lua, text);
    const void* key = lua_topointer(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, key);
    return key;
}

Table& Catalogue::table(std::string_view name, std::uint32_t kind) {
    const orr_state& state = *state_;
    const orr_table id = state.find_table(&state, to_abi(name));
    if (id != 0 && state.schema(&state, id)->kind == kind) {
        return table(id);
    }
    constexpr std::array kinds{"component", "singleton", "table of numbered rows", "event"};
    const std::string hint = suggest(name, names_of_kind(kind));
    throw Error(fmt::format("there is no {} \"{}\"{}", kinds.at(kind), name,
                            hint.starts_with("; did")
                                ? hint
                                : "; if a module has it, list that under the scene's plugins"));
}

Table& Catalogue::table(orr_table id) {
    Table& table = tables_[id];
    if (table.row == nullptr) {
        table.id = id;
        table.schema = state_->schema(state_, id);
        table.row = &describe(*table.schema->layout, table.name());
        // Timers have an index, which only their own functions keep.
        table.is_guarded =
            (table.schema->flags & ORR_TABLE_GUARDED) != 0 || table.name() == "script_timer";
    }
    return table;
}

Table& Catalogue::component(int index) {
    if (Table* recent = recent_component(index)) {
        return *recent;
    }
    const std::string_view name = need_text(lua_, index, "a component's name");
    Table& found = table(name, ORR_TABLE_COMPONENT);
    if (name.size() <= longest_interned && !is_reserved(name)) {
        const void* key = intern(lua_, name);
        recent_[slot_of(key)] = {key, &found};
    }
    return found;
}

const std::vector<Table*>& Catalogue::event_tables() {
    if (event_tables_.empty()) {
        std::vector<Table*> found;
        for (const std::string_view name : names_of_kind(ORR_TABLE_EVENT)) {
            // The changes of a component exist only while some other module watches it.
            if (Table& events = table(name, ORR_TABLE_EVENT);
                !events.is_local() && !name.ends_with(".changes")) {
                found.push_back(&events);
            }
        }
        event_tables_ = std::move(found);
    }
    return event_tables_;
}

std::vector<std::string_view> Catalogue::names_of_kind(std::uint32_t kind) const {
    const orr_state& state = *state_;
    std::vector<std::string_view> names;
    for (orr_table id = 1; id <= state.table_count(&state); ++id) {
        const orr_schema* schema = state.schema(&state, id);
        if (schema->kind == kind && (schema->flags & ORR_TABLE_RETIRED) == 0) {
            names.push_back(view(schema->name));
        }
    }
    std::ranges::sort(names);
    return names;
}

const Place& Catalogue::describe(const orr_layout& layout, std::string_view label) {
    const Place*& place = described_[{&layout, std::string(label)}];
    if (place == nullptr) {
        orr_field whole{};
        whole.type = ORR_TYPE_STRUCT;
        whole.nested = &layout;
        place = &add_place(whole, std::string(label));
    }
    return *place;
}

const Place& Catalogue::add_place(const orr_field& field, const std::string& label,
                                  bool is_part_of_rotation) {
    Place& place = places_.emplace_back(Place{.field = field,
                                              .id = static_cast<std::uint32_t>(by_id_.size()),
                                              .label = label,
                                              .is_part_of_rotation = is_part_of_rotation});
    by_id_.push_back(&place);

    if (field.storage == ORR_STORAGE_OWNED) {
        place.owned = &table(state_->find_table(state_, to_abi(label)));
        place.element = place.owned->row;
    } else if (field.storage != ORR_STORAGE_SINGLE) {
        orr_field one = field;
        one.storage = ORR_STORAGE_SINGLE;
        place.element = &add_place(one, label);
    } else if (place.is_vector()) {
        add_parts(place);
    } else if (field.type == ORR_TYPE_STRUCT) {
        for (const orr_field& inner : std::span(field.nested->fields, field.nested->field_count)) {
            if (const std::string_view name = view(inner.name); inner.type != ORR_TYPE_PADDING) {
                place.members.push_back({intern(lua_, name), name, inner.offset,
                                         &add_place(inner, fmt::format("{}.{}", label, name))});
            }
        }
    }
    return place;
}

void Catalogue::add_parts(Place& vector) {
    orr_field part = vector.field;
    part.type = vector.is(ORR_TYPE_DVEC3) ? ORR_TYPE_F64 : ORR_TYPE_F32;
    const std::string_view names = vector.is(ORR_TYPE_COLOR) ? "rgba" : "xyzw";
    const std::uint32_t size = orr_element_size(&part);
    for (std::uint32_t index = 0; index * size < orr_element_size(&vector.field); ++index) {
        const std::string_view name = names.substr(index, 1);
        vector.members.push_back(
            {intern(lua_, name), name, index * size,
             &add_place(part, fmt::format("{}.{}", vector.label, name), vector.is(ORR_TYPE_QUAT))});
    }
}

} // namespace orrery::script
