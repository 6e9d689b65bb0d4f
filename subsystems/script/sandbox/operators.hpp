// Lengths, text and the other functions that translated code calls.
#pragma once

#include <lua.hpp>

#include <string_view>

namespace orrery::script {

/// A border of the table at the absolute index `table` that depends on its contents alone. Lua's
/// own depends on when the table last grew, and so on the seed of its hashes.
lua_Integer border(lua_State* lua, int table);

/// `#` of the value at the absolute `index`, which must give an integer.
lua_Integer length(lua_State* lua, int index);

/// Gives a NaN at `index` the same bits on every processor, which differ in its sign.
void settle_nan(lua_State* lua, int index);

/// Pushes `tostring` of the value, which never shows an address.
std::string_view push_text(lua_State* lua, int index);

/// Pushes the arguments of a translated chunk, and returns their count.
int push_helpers(lua_State* lua);

} // namespace orrery::script
