// What an error says: its place in a script, its traceback, and the reasons for our rules.
#pragma once

#include "sandbox.hpp"

namespace orrery::script {

/// The chunk name of trusted code. That of a script is "@FILE".
constexpr const char* trusted_chunk = "=[engine]";

ScriptError error_at(const std::string& file, int line, std::string_view message);

/// "FILE:LINE: " of the nearest call in a script, or nothing.
std::string nearest_place(lua_State* lua);

/// The message as an error of the calls that are under way. It gets their nearest place, unless it
/// starts with one. This takes no memory from Lua.
ScriptError error_here(lua_State* lua, std::string_view message);

/// The same, for the value that a script has raised.
ScriptError error_of_value(lua_State* lua, int index);

/// Raises an error that a script can catch, at the nearest place.
[[noreturn]] void raise(lua_State* lua, std::string_view message);

/// Why scripts lack this part of standard Lua, or null if they do not.
const char* why_absent(std::string_view name);

[[noreturn]] void raise_absent(lua_State* lua, std::string_view name);

/// Replaces the place in trusted code that the message on top starts with, if any, by the nearest
/// in a script. Dooms the call if the error is a stack overflow, as the depth at which that comes
/// depends on the caller.
void inspect_error(lua_State* lua);

} // namespace orrery::script
