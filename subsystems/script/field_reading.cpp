#include "fields.hpp"

#include "runtime.hpp"
#include "tagged_values.hpp"

#include <orrery/name_list.hpp>

namespace orrery::script {
namespace {

void push_enum(lua_State* lua, const Place& place, std::uint32_t index) {
    const std::vector<std::string_view> names = split_names(view(place.field.enumerators));
    index < names.size() ? push(lua, names[index]) : lua_pushinteger(lua, index);
}

void push_scalar(Runtime& runtime, const Place& place, const std::byte* bytes) {
    lua_State* lua = runtime.lua();
    // clang-format off
    switch (place.field.type) {
    case ORR_TYPE_F64: lua_pushnumber(lua, load<double>(bytes)); break;
    case ORR_TYPE_F32: lua_pushnumber(lua, load<float>(bytes)); break;
    case ORR_TYPE_BOOL: lua_pushboolean(lua, load<std::uint8_t>(bytes)); break;
    case ORR_TYPE_I8: lua_pushinteger(lua, load<std::int8_t>(bytes)); break;
    case ORR_TYPE_U8: lua_pushinteger(lua, load<std::uint8_t>(bytes)); break;
    case ORR_TYPE_I16: lua_pushinteger(lua, load<std::int16_t>(bytes)); break;
    case ORR_TYPE_U16: lua_pushinteger(lua, load<std::uint16_t>(bytes)); break;
    case ORR_TYPE_I32: lua_pushinteger(lua, load<std::int32_t>(bytes)); break;
    case ORR_TYPE_U32: lua_pushinteger(lua, load<std::uint32_t>(bytes)); break;
    case ORR_TYPE_I64:
    case ORR_TYPE_U64: lua_pushinteger(lua, load<std::int64_t>(bytes)); break;
    case ORR_TYPE_ENUM: push_enum(lua, place, load<std::uint32_t>(bytes)); break;
    case ORR_TYPE_ENTITY: push(lua, load<Entity>(bytes)); break;
    case ORR_TYPE_TAGGED: push_tagged(runtime, load<Tagged>(bytes)); break;
    default: push(lua, runtime.world().text(load<Text>(bytes)));
    }
    // clang-format on
}

const std::byte* element_at(Runtime& runtime, const Place& array, const std::byte* bytes,
                            std::uint32_t index) {
    const orr_state& state = runtime.world().abi();
    if (array.owned != nullptr) {
        return static_cast<const std::byte*>(
            state.read_row(&state, array.owned->id, load<orr_run>(bytes).first + index));
    }
    if (array.field.storage == ORR_STORAGE_BLOB) {
        bytes = view(state.read_blob(&state, load<orr_blob>(bytes))).data();
    }
    return bytes + std::size_t{index} * orr_element_size(&array.field);
}

void push_list(Runtime& runtime, const Place& array, const std::byte* bytes) {
    const std::uint32_t length = array_length(runtime, array, bytes);
    runtime.sandbox().charge(std::int64_t{4} * length);
    lua_newtable(runtime.lua());
    for (std::uint32_t index = 0; index < length; ++index) {
        push_plain(runtime, *array.element, element_at(runtime, array, bytes, index));
        lua_rawseti(runtime.lua(), -2, index + 1);
    }
}

/// A script's own variables can be set before there are any.
bool holds_variables(const Place& place, const std::byte* bytes) {
    const std::uint32_t tag = load<Tagged>(bytes).tag();
    return tag == ORR_TAG_TABLE || (tag == ORR_TAG_NIL && place.label == "script.vars");
}

} // namespace

std::uint32_t array_length(Runtime& runtime, const Place& array, const std::byte* bytes) {
    switch (array.field.storage) {
    case ORR_STORAGE_BLOB:
        return static_cast<std::uint32_t>(runtime.world().text(load<Text>(bytes)).size() /
                                          orr_element_size(&array.field));
    case ORR_STORAGE_OWNED:
        return load<orr_run>(bytes).count;
    default:
        return array.field.count;
    }
}

void push_plain(Runtime& runtime, const Place& place, const std::byte* bytes) {
    lua_State* lua = runtime.lua();
    luaL_checkstack(lua, 6, nullptr);
    if (place.is_array()) {
        push_list(runtime, place, bytes);
    } else if (place.is(ORR_TYPE_DVEC3) || place.is(ORR_TYPE_VEC3)) {
        runtime.push_vector(place.is(ORR_TYPE_VEC3) ? widen(load<Vec3>(bytes))
                                                    : load<DVec3>(bytes));
    } else if (place.is(ORR_TYPE_QUAT)) {
        runtime.push_rotation(load<Quat>(bytes));
    } else if (place.is_vector() || place.is(ORR_TYPE_STRUCT)) {
        lua_createtable(lua, 0, static_cast<int>(place.members.size()));
        for (const Place::Member& member : place.members) {
            push(lua, member.name);
            push_plain(runtime, *member.place, bytes + member.offset);
            lua_rawset(lua, -3);
        }
    } else {
        push_scalar(runtime, place, bytes);
    }
}

void push_live(Runtime& runtime, const Place& place, std::uint32_t row, std::uint32_t offset) {
    if (place.is_array() || place.is_vector() || place.is(ORR_TYPE_STRUCT)) {
        push(runtime.lua(), Handle::of(Handle::Kind::place, row, place.id, offset));
        return;
    }
    const std::byte* bytes = runtime.rows().read(row) + offset;
    if (place.is(ORR_TYPE_TAGGED) && holds_variables(place, bytes)) {
        push(runtime.lua(), runtime.variables().open(row, offset));
    } else {
        push_scalar(runtime, place, bytes);
    }
}

void push_element(Runtime& runtime, const Place& array, std::uint32_t row, std::uint32_t offset,
                  std::uint32_t index) {
    if (array.owned != nullptr) {
        push_live(runtime, *array.element, runtime.rows().open_owned(array, row, offset, index), 0);
    } else if (array.field.storage == ORR_STORAGE_BLOB) {
        push_plain(runtime, *array.element,
                   element_at(runtime, array, runtime.rows().read(row) + offset, index));
    } else {
        push_live(runtime, *array.element, row, offset + index * orr_element_size(&array.field));
    }
}

} // namespace orrery::script
