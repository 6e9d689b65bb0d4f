// The standard library as scripts have it: Lua's own functions where those are bounded and the same
// everywhere, and ours in place of the others.
#pragma once

#include <lua.hpp>

#include <initializer_list>

namespace orrery::script {

/// Each sets globals of the state.
void open_base_library(lua_State* lua);
void open_math_library(lua_State* lua);
void open_string_libraries(lua_State* lua);
void open_table_library(lua_State* lua);

/// Adds `find`, `match`, `gmatch` and `gsub` to the table on top.
void add_pattern_functions(lua_State* lua);

/// Pushes a table with these fields of one of Lua's libraries. Whatever else it has, in this build
/// or a later one, stays out.
inline void push_selection(lua_State* lua, lua_CFunction open,
                           std::initializer_list<const char*> names) {
    lua_pushcfunction(lua, open);
    lua_call(lua, 0, 1);
    lua_newtable(lua);
    for (const char* name : names) {
        lua_getfield(lua, -2, name);
        lua_setfield(lua, -2, name);
    }
    lua_remove(lua, -2);
}

/// Sets fields of the table on top.
inline void add_functions(lua_State* lua, std::initializer_list<luaL_Reg> functions) {
    for (const luaL_Reg& function : functions) {
        lua_pushcfunction(lua, function.func);
        lua_setfield(lua, -2, function.name);
    }
}

} // namespace orrery::script
