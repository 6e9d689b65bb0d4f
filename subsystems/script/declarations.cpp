#include "declarations.hpp"

#include "fields.hpp"
#include "module_table.hpp"

#include <orrery/name_list.hpp>
#include <orrery/suggestion.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace orrery::script {
namespace {

constexpr std::array<std::pair<std::string_view, std::uint32_t>, 11> types{{
    {"number", ORR_TYPE_F64},
    {"integer", ORR_TYPE_I64},
    {"boolean", ORR_TYPE_BOOL},
    {"vec3", ORR_TYPE_DVEC3},
    {"rotation", ORR_TYPE_QUAT},
    {"color", ORR_TYPE_COLOR},
    {"entity", ORR_TYPE_ENTITY},
    {"text", ORR_TYPE_TEXT},
    {"file", ORR_TYPE_RESOURCE},
    {"any", ORR_TYPE_TAGGED},
    {"enum", ORR_TYPE_ENUM},
}};

std::uint32_t type_named(std::string_view name, const std::string& label) {
    std::vector<std::string_view> known;
    for (const auto& [candidate, type] : types) {
        if (candidate == name) {
            return type;
        }
        known.push_back(candidate);
    }
    throw Error(fmt::format("{} cannot have the type \"{}\"{}", label, name, suggest(name, known)));
}

/// None for a table of options.
std::optional<std::uint32_t> type_of_default(Runtime& runtime, int value) {
    switch (lua_type(runtime.lua(), value)) {
    case LUA_TNUMBER:
        return ORR_TYPE_F64;
    case LUA_TBOOLEAN:
        return ORR_TYPE_BOOL;
    case LUA_TSTRING:
        return ORR_TYPE_TEXT;
    default:
        if (runtime.is_vector(value) || runtime.is_rotation(value)) {
            return runtime.is_vector(value) ? ORR_TYPE_DVEC3 : ORR_TYPE_QUAT;
        }
        return std::nullopt;
    }
}

void write_default(Runtime& runtime, const orr_field& field, const std::string& label,
                   std::byte* row, int value) {
    lua_State* lua = runtime.lua();
    if (field.type == ORR_TYPE_QUAT) {
        store(row + field.offset, Quat{});
    } else if (field.type == ORR_TYPE_COLOR) {
        store(row + field.offset, Color{});
    }
    const bool starts_empty = field.type >= ORR_TYPE_ENTITY;
    if (lua_isnil(lua, value) ||
        (starts_empty && lua_type(lua, value) == LUA_TSTRING && text_at(lua, value).empty())) {
        return;
    }
    if (starts_empty) {
        throw Error(fmt::format("{} cannot have a default; set it in a scene or a prefab", label));
    }
    write_field(runtime, runtime.catalogue().add_place(field, label),
                {.memory = row, .offset = field.offset}, value);
}

} // namespace

void Declarations::read(Runtime& runtime, int module) {
    lua_State* lua = runtime.lua();
    for (const auto& [part, kind] :
         {std::pair{"components", ORR_TABLE_COMPONENT},
          std::pair{"singletons", ORR_TABLE_SINGLETON}, std::pair{"events", ORR_TABLE_EVENT}}) {
        if (lua_getfield(lua, module, part) == LUA_TTABLE) {
            runtime.each_entry(lua_gettop(lua), [&](int key, int value) {
                read_table(runtime, need_text(lua, key, fmt::format("a name in {}", part)), kind,
                           value);
            });
        } else if (!lua_isnil(lua, -1)) {
            refuse(lua, -1, part, "a table");
        }
        lua_pop(lua, 1);
    }
}

void Declarations::read_table(Runtime& runtime, std::string_view name, std::uint32_t kind,
                              int fields) {
    if (!lua_istable(runtime.lua(), fields)) {
        refuse(runtime.lua(), fields, name, "a table of fields");
    }
    if (kind == ORR_TABLE_COMPONENT && runtime.catalogue().is_reserved(name)) {
        throw Error(
            fmt::format("a component cannot be named \"{}\", as every entity has that", name));
    }
    Declared& table = tables_.emplace_back();
    runtime.each_entry(fields, [&](int key, int value) {
        const std::string_view field =
            need_text(runtime.lua(), key, fmt::format("a field's name in {}", name));
        read_field(runtime, table, fmt::format("{}.{}", name, field), field, value);
    });
    pad(table, 8);
    table.layout = {sizeof(orr_layout),
                    static_cast<std::uint32_t>(table.defaults.size()),
                    table.fields.data(),
                    static_cast<std::uint32_t>(table.fields.size()),
                    0,
                    table.defaults.data()};
    table.schema = {sizeof(orr_schema), kind, keep(name), 0, 0, &table.layout};
    schemas_.push_back(&table.schema);
}

void Declarations::read_field(Runtime& runtime, Declared& table, const std::string& label,
                              std::string_view name, int value) {
    lua_State* lua = runtime.lua();
    orr_field field{.struct_size = sizeof field, .name = keep(name)};
    if (const std::optional<std::uint32_t> type = type_of_default(runtime, value)) {
        field.type = *type;
        lua_pushvalue(lua, value);
    } else {
        read_options(runtime, field, label, value);
        lua_getfield(lua, value, "default");
    }
    pad(table, std::min<std::size_t>(orr_element_size(&field), 8));
    field.offset = static_cast<std::uint32_t>(table.defaults.size());
    table.defaults.resize(field.offset + orr_element_size(&field));
    write_default(runtime, field, label, table.defaults.data(), lua_gettop(lua));
    table.fields.push_back(field);
}

void Declarations::read_options(Runtime& runtime, orr_field& field, const std::string& label,
                                int options) {
    lua_State* lua = runtime.lua();
    check_keys(runtime, options, label, {"type", "default", "min", "max", "values", "formerly"});
    lua_getfield(lua, options, "type");
    field.type = type_named(need_text(lua, -1, "the type of " + label), label);
    if (lua_getfield(lua, options, "min") != LUA_TNIL) {
        field.range |= ORR_RANGE_MIN;
        field.min = need_number(lua, -1, "the min of " + label);
    }
    if (lua_getfield(lua, options, "max") != LUA_TNIL) {
        field.range |= ORR_RANGE_MAX;
        field.max = need_number(lua, -1, "the max of " + label);
    }
    if (field.range != 0 && field.type != ORR_TYPE_F64 && field.type != ORR_TYPE_I64 &&
        field.type != ORR_TYPE_DVEC3 && field.type != ORR_TYPE_COLOR) {
        throw Error(label + " holds no number, so it cannot have a min or a max");
    }
    field.former_names = keep(with_commas(names_at(runtime, options, "formerly", label)));

    const std::vector<std::string> values = names_at(runtime, options, "values", label);
    if (values.empty() == (field.type == ORR_TYPE_ENUM)) {
        throw Error(label + " must have both the type \"enum\" and values, or neither");
    }
    field.enumerators = keep(with_commas(values));
    if (!std::ranges::equal(split_names(view(field.enumerators)), values)) {
        throw Error("a value of " + label + " is empty, has a comma, or has a space at an end");
    }
}

void Declarations::pad(Declared& table, std::size_t alignment) {
    const auto size = static_cast<std::uint32_t>(table.defaults.size());
    if (const auto gap = static_cast<std::uint32_t>(-std::size_t{size} % alignment); gap != 0) {
        table.fields.push_back({.struct_size = sizeof(orr_field),
                                .type = ORR_TYPE_PADDING,
                                .name = to_abi("padding"),
                                .offset = size,
                                .storage = ORR_STORAGE_FIXED,
                                .count = gap});
        table.defaults.resize(size + gap);
    }
}

} // namespace orrery::script
