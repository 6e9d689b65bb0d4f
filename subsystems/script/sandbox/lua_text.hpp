#pragma once

#include <lua.hpp>

#include <string_view>

namespace orrery::script {

inline void push(lua_State* lua, std::string_view text) {
    lua_pushlstring(lua, text.data(), text.size());
}

/// Of a string, or of a number, which becomes one.
inline std::string_view text_at(lua_State* lua, int index) {
    std::size_t size = 0;
    const char* text = luaL_checklstring(lua, index, &size);
    return {text, size};
}

/// Pushes a table's field without running any script, and returns its type.
inline int push_raw_field(lua_State* lua, int table, std::string_view name) {
    table = lua_absindex(lua, table);
    push(lua, name);
    return lua_rawget(lua, table);
}

} // namespace orrery::script
