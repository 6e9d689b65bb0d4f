// Lets a C function of Lua's throw C++ exceptions, whose messages Lua would otherwise drop.
#pragma once

#include <lua.hpp>

#include <exception>

namespace orrery::script {

/// Pushes the exception's message behind the "FILE:LINE: " of the nearest call in a script.
void push_exception(lua_State* lua, const std::exception& exception);

/// Register `lua_function<&f>` in place of `f`. It costs nothing until `f` throws.
template <int (*Function)(lua_State*)> int lua_function(lua_State* lua) {
    try {
        return Function(lua);
    } catch (const std::exception& exception) {
        push_exception(lua, exception);
    }
    return lua_error(lua);
}

} // namespace orrery::script
