// The metatable of handles: what indexing, measuring and printing one does.
#include "api.hpp"

#include "fields.hpp"

#include <fmt/core.h>

namespace orrery::script {
namespace {

constexpr int key = 2;
constexpr int value = 3;

/// Counted from 0.
std::uint32_t element_index(lua_State* lua, const Place& array) {
    return static_cast<std::uint32_t>(
        need_integer(lua, key, fmt::format("an index of {}", array.label), 1, ORR_MAX_ROWS) - 1);
}

std::uint32_t length_of(Runtime& runtime, const Place& array, Handle handle) {
    return array_length(runtime, array, runtime.rows().read(handle.index()) + handle.offset());
}

/// For a key that names no field.
void index_otherwise(Runtime& runtime, const Place& place, Handle handle) {
    lua_State* lua = runtime.lua();
    if (lua_type(lua, key) == LUA_TNUMBER && (place.is_array() || place.is_vector())) {
        const lua_Integer number = lua_tointegerx(lua, key, nullptr);
        if (place.is_array() && number >= 1 && number <= length_of(runtime, place, handle)) {
            push_element(runtime, place, handle.index(), handle.offset(),
                         static_cast<std::uint32_t>(number - 1));
        } else {
            lua_pushnil(lua);
        }
        return;
    }
    if (place.is_array()) {
        element_index(lua, place);
    }
    if (place.is_vector()) {
        runtime.push_method(place, key);
    }
    if (!place.is_vector() || lua_isnil(lua, -1)) {
        static_cast<void>(place.member(lua, key));
    }
}

void index_place(Runtime& runtime, Handle handle) {
    lua_State* lua = runtime.lua();
    const Place& place = runtime.catalogue().place(handle.place());
    const Place::Member* member = place.find(lua, key);
    if (member == nullptr) {
        index_otherwise(runtime, place, handle);
        return;
    }
    const std::uint32_t offset = handle.offset() + member->offset;
    if (member->place->is(ORR_TYPE_F64)) {
        lua_pushnumber(lua, load<double>(runtime.rows().read(handle.index()) + offset));
    } else if (member->place->is(ORR_TYPE_F32)) {
        lua_pushnumber(lua, load<float>(runtime.rows().read(handle.index()) + offset));
    } else {
        push_live(runtime, *member->place, handle.index(), offset);
    }
}

std::pair<Table&, std::uint32_t> open_singleton(lua_State* lua) {
    Runtime& runtime = Runtime::in_call(lua);
    Table& table =
        runtime.catalogue().table(need_text(lua, key, "a singleton's name"), ORR_TABLE_SINGLETON);
    return {table, runtime.rows().open(table, 0)};
}

int index(lua_State* lua) {
    Runtime& runtime = Runtime::of(lua);
    const Handle handle = Handle::at(lua, 1);
    if (handle.kind() == Handle::Kind::place) {
        index_place(runtime, handle);
    } else if (handle.kind() == Handle::Kind::entity) {
        push_member(runtime, handle.entity(), key);
    } else if (handle.kind() == Handle::Kind::variables) {
        runtime.variables().push_value(handle, key);
    } else {
        const auto [table, row] = open_singleton(lua);
        push_live(runtime, *table.row, row, 0);
    }
    return 1;
}

void assign_in_place(Runtime& runtime, Handle handle) {
    lua_State* lua = runtime.lua();
    const Place& place = runtime.catalogue().place(handle.place());
    const Destination to{.row = handle.index(), .offset = handle.offset()};
    if (place.is_array()) {
        write_element(runtime, place, to, element_index(lua, place), value);
        return;
    }
    const Place::Member* member = place.find(lua, key);
    if (member != nullptr && member->place->is_real() && !member->place->is_part_of_rotation &&
        lua_type(lua, value) == LUA_TNUMBER) {
        store_real(*member->place, runtime.rows().write(to.row) + to.offset + member->offset,
                   lua_tonumber(lua, value));
    } else {
        write_member(runtime, place, to, key, value);
    }
}

int assign(lua_State* lua) {
    Runtime& runtime = Runtime::of(lua);
    const Handle handle = Handle::at(lua, 1);
    if (handle.kind() == Handle::Kind::place) {
        assign_in_place(runtime, handle);
    } else if (handle.kind() == Handle::Kind::entity) {
        set_member(runtime, handle.entity(), key, value);
    } else if (handle.kind() == Handle::Kind::variables) {
        runtime.variables().set(handle, key, value);
    } else {
        const auto [table, row] = open_singleton(lua);
        write_field(runtime, *table.row, {row}, value);
    }
    return 0;
}

int length(lua_State* lua) {
    Runtime& runtime = Runtime::of(lua);
    const Handle handle = Handle::at(lua, 1);
    lua_Integer count = 0;
    if (handle.kind() == Handle::Kind::variables) {
        for (runtime.push_copy(1); lua_rawgeti(lua, -1, count + 1) != LUA_TNIL; ++count) {
            lua_pop(lua, 1);
        }
    } else if (handle.kind() != Handle::Kind::place) {
        throw Error(fmt::format("{} has no length", describe(lua, 1)));
    } else if (const Place& place = runtime.catalogue().place(handle.place()); place.is_array()) {
        count = length_of(runtime, place, handle);
    } else {
        count = place.is_vector() ? std::ssize(place.members) : 0;
    }
    lua_pushinteger(lua, count);
    return 1;
}

/// Its upvalues are the handle, the list of keys, and how many of those it has given.
int next_pair(lua_State* lua) {
    for (lua_Integer given = lua_tointeger(lua, lua_upvalueindex(3));;) {
        lua_settop(lua, 0);
        if (lua_rawgeti(lua, lua_upvalueindex(2), ++given) == LUA_TNIL) {
            return 1;
        }
        lua_pushinteger(lua, given);
        lua_replace(lua, lua_upvalueindex(3));
        lua_pushvalue(lua, 1);
        if (lua_gettable(lua, lua_upvalueindex(1)) != LUA_TNIL) {
            return 2;
        }
    }
}

std::string_view name_of_vector(const Place& vector) {
    if (vector.members.size() == 4) {
        return vector.is(ORR_TYPE_QUAT) ? "quat" : "color";
    }
    return vector.is(ORR_TYPE_VEC2) ? "vec2" : "vec3";
}

int to_text(lua_State* lua) {
    Runtime& runtime = Runtime::of(lua);
    const Handle handle = Handle::at(lua, 1);
    if (handle.kind() == Handle::Kind::entity) {
        push(lua, runtime.world().label(handle.entity()));
    } else if (handle.kind() != Handle::Kind::place) {
        push(lua, handle.kind() == Handle::Kind::world ? "orrery.world" : "vars");
    } else if (const Place& place = runtime.catalogue().place(handle.place()); place.is_vector()) {
        lua_settop(lua, 0);
        push(lua, name_of_vector(place));
        for (const Place::Member& part : place.members) {
            push_live(runtime, *part.place, handle.index(), handle.offset() + part.offset);
        }
        return parts_to_string(lua);
    } else {
        push(lua, place.label);
    }
    return 1;
}

/// Does the arithmetic on copies, which have the operators of vectors and rotations.
template <int Operator> int calculate(lua_State* lua) {
    Runtime& runtime = Runtime::of(lua);
    for (const int operand : {1, 2}) {
        if (is_entity(lua, operand)) {
            throw Error("attempt to perform arithmetic on an entity");
        }
        runtime.push_copy(operand);
    }
    lua_arith(lua, Operator);
    return 1;
}

} // namespace

void install_references(Runtime& runtime) {
    lua_State* lua = runtime.lua();
    push(lua, Handle{});
    lua_newtable(lua);
    add_function<index>(lua, "__index");
    add_function<assign>(lua, "__newindex");
    add_function<length>(lua, "__len");
    add_function<loop_over_reference>(lua, "__pairs");
    add_function<to_text>(lua, "__tostring");
    add_function<join_texts>(lua, "__concat");
    add_function<calculate<LUA_OPADD>>(lua, "__add");
    add_function<calculate<LUA_OPSUB>>(lua, "__sub");
    add_function<calculate<LUA_OPMUL>>(lua, "__mul");
    add_function<calculate<LUA_OPDIV>>(lua, "__div");
    add_function<calculate<LUA_OPUNM>>(lua, "__unm");
    lua_pushboolean(lua, 0);
    lua_setfield(lua, -2, "__metatable");
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
}

int loop_over_reference(lua_State* lua) {
    Runtime& runtime = Runtime::of(lua);
    if (is_entity(lua, 1)) {
        throw Error("an entity cannot be looped over; name a component, or its vars");
    }
    lua_settop(lua, 1);
    runtime.push_copy(1);
    runtime.sandbox().push_keys(2);
    lua_remove(lua, 2);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, lua_function<next_pair>, 3);
    return 1;
}

int join_texts(lua_State* lua) {
    const Sandbox& sandbox = Runtime::of(lua).sandbox();
    sandbox.push_text(1);
    sandbox.push_text(2);
    lua_concat(lua, 2);
    return 1;
}

int parts_to_string(lua_State* lua) {
    std::string text(text_at(lua, 1));
    for (int part = 2; part <= lua_gettop(lua); ++part) {
        text += (part == 2 ? "(" : ", ") + describe(lua, part);
    }
    push(lua, text + ')');
    return 1;
}

} // namespace orrery::script
