// The runtime's vectors and rotations, and its copies of what references lead to.
#include "fields.hpp"
#include "runtime.hpp"
#include "tagged_values.hpp"

#include <fmt/core.h>

#include <cmath>

namespace orrery::script {
namespace {

constexpr std::string_view part_names = "xyzw";

} // namespace

Runtime::Nesting::Nesting(Runtime& runtime) : depth_(&runtime.depth_) {
    if (*depth_ > 2 * ORR_MAX_TABLE_DEPTH) {
        runtime.sandbox_.stop(
            "a table cannot be stored or copied: it holds itself, or nests without end");
    }
    ++*depth_;
}

void Runtime::push_parts(std::span<const double> parts, const Class& type) {
    lua_createtable(lua_, 0, static_cast<int>(parts.size()));
    for (std::size_t index = 0; index < parts.size(); ++index) {
        push(lua_, part_names.substr(index, 1));
        lua_pushnumber(lua_, parts[index]);
        lua_rawset(lua_, -3);
    }
    lua_rawgeti(lua_, LUA_REGISTRYINDEX, type.metatable);
    lua_setmetatable(lua_, -2);
}

void Runtime::push_vector(DVec3 vector) {
    push_parts(std::array{vector.x, vector.y, vector.z}, vector_);
}

void Runtime::push_rotation(Quat rotation) {
    push_parts(std::array<double, 4>{rotation.x, rotation.y, rotation.z, rotation.w}, rotation_);
}

void Runtime::push_method(const Place& vector, int key) {
    lua_rawgeti(lua_, LUA_REGISTRYINDEX, (vector.is(ORR_TYPE_QUAT) ? rotation_ : vector_).methods);
    sandbox_.unwrap(lua_gettop(lua_));
    lua_pushvalue(lua_, key);
    lua_rawget(lua_, -2);
    lua_remove(lua_, -2);
}

bool Runtime::has_type_name(int index, std::string_view name) const {
    if (!lua_istable(lua_, index) || luaL_getmetafield(lua_, index, "__name") == LUA_TNIL) {
        return false;
    }
    const bool matches = lua_type(lua_, -1) == LUA_TSTRING && text_at(lua_, -1) == name;
    lua_pop(lua_, 1);
    return matches;
}

bool Runtime::is_own_table(int index) const {
    if (!lua_istable(lua_, index)) {
        return false;
    }
    const int top = lua_gettop(lua_);
    lua_pushvalue(lua_, index);
    sandbox_.unwrap(top + 1);
    const bool is_own = lua_rawequal(lua_, index, top + 1) != 0 &&
                        luaL_getmetafield(lua_, top + 1, Sandbox::sealed_mark) == LUA_TNIL;
    lua_settop(lua_, top);
    return is_own;
}

void Runtime::need_parts(int index, std::string_view what, std::span<double> parts) {
    luaL_checkstack(lua_, 4, nullptr);
    push_copy(index);
    if (!lua_istable(lua_, -1)) {
        refuse(lua_, index, what, parts.size() == 3 ? "a vector" : "a rotation");
    }
    sandbox_.unwrap(lua_gettop(lua_));
    for (std::size_t part = 0; part < parts.size(); ++part) {
        if (push_raw_field(lua_, -1, part_names.substr(part, 1)) == LUA_TNIL) {
            lua_pop(lua_, 1);
            lua_rawgeti(lua_, -1, static_cast<lua_Integer>(part) + 1);
        }
        parts[part] = lua_tonumber(lua_, -1);
        if (lua_type(lua_, -1) != LUA_TNUMBER || !std::isfinite(parts[part])) {
            refuse(lua_, -1, fmt::format("the {} of {}", part_names[part], what),
                   "a finite number");
        }
        lua_pop(lua_, 1);
    }
    lua_pop(lua_, 1);
}

DVec3 Runtime::need_vector(int index, std::string_view what) {
    std::array<double, 3> parts{};
    need_parts(index, what, parts);
    return {parts[0], parts[1], parts[2]};
}

Quat Runtime::need_rotation(int index, std::string_view what) {
    std::array<double, 4> parts{};
    need_parts(index, what, parts);
    return unit_rotation({static_cast<float>(parts[0]), static_cast<float>(parts[1]),
                          static_cast<float>(parts[2]), static_cast<float>(parts[3])},
                         what);
}

void Runtime::push_copy(int index) {
    const Handle handle = lua_islightuserdata(lua_, index) ? Handle::at(lua_, index) : Handle{};
    if (handle.kind() == Handle::Kind::place) {
        const Place& place = catalogue_.place(handle.place());
        if (!place.is_vector()) {
            variables_.store_in(handle.index());
        }
        push_plain(*this, place, rows_.read(handle.index()) + handle.offset());
    } else if (handle.kind() == Handle::Kind::variables) {
        push_item(*this, {ORR_TAG_TABLE, variables_.entries(handle)});
    } else if (handle.kind() == Handle::Kind::world) {
        throw Error("orrery.world cannot be copied; name one of its singletons");
    } else if (is_mirror(index)) {
        lua_getmetatable(lua_, index);
        lua_rawgetp(lua_, -1, &copier_key);
        lua_remove(lua_, -2);
        lua_call(lua_, 0, 1);
    } else {
        lua_pushvalue(lua_, index);
    }
}

bool Runtime::is_mirror(int index) const {
    if (!lua_istable(lua_, index) || lua_getmetatable(lua_, index) == 0) {
        return false;
    }
    const bool has_copier = lua_rawgetp(lua_, -1, &copier_key) != LUA_TNIL;
    lua_pop(lua_, 2);
    return has_copier;
}

void Runtime::push_deep_copy(int index) {
    luaL_checkstack(lua_, 8, nullptr);
    if (!lua_istable(lua_, index) || is_mirror(index)) {
        push_copy(index);
        return;
    }
    const Nesting nesting(*this);
    lua_newtable(lua_);
    const int copy = lua_gettop(lua_);
    each_entry(index, [&](int key, int value) {
        lua_pushvalue(lua_, key);
        push_deep_copy(value);
        lua_rawset(lua_, copy);
    });
    if (is_vector(index) || is_rotation(index)) {
        lua_rawgeti(lua_, LUA_REGISTRYINDEX, (is_vector(index) ? vector_ : rotation_).metatable);
        lua_setmetatable(lua_, copy);
    }
}

} // namespace orrery::script
