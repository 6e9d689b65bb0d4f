// Tables that nothing can change.
//
// A frozen table is empty. Its contents lie in a second table that scripts never see, and its own
// hidden metatable sends reads there and refuses writes. When it is used as a metatable, Lua is
// given the contents, so a frozen class costs its objects nothing.
#pragma once

#include <lua.hpp>

#include <string_view>

namespace orrery::script {

/// If the value at `index` is a frozen table, pushes its contents. Otherwise it pushes nothing.
bool push_contents(lua_State* lua, int index);

void unwrap(lua_State* lua, int index);

/// Freezes, in place, all that the values in the table at `list` lead to, through the upvalues of
/// scripts' functions too. It uses up the list.
void freeze_all(lua_State* lua, int list);

/// Replaces the table on top by a frozen view of it. The table stays as it is for the engine, which
/// may use it as a metatable, except that the tables in it become views too.
void make_view(lua_State* lua);

/// Raises the error for a write to `what`.
[[noreturn]] void raise_frozen(lua_State* lua, std::string_view what);

/// Raises an error if a script has put `__mode` or `__gc` into a metatable since it was set.
void check_metatables(lua_State* lua);

int get_metatable(lua_State* lua);
int set_metatable(lua_State* lua);
int raw_set(lua_State* lua);

} // namespace orrery::script
