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

} // namespace orrery::script
