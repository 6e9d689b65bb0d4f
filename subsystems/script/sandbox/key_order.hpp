// `pairs` and `next`, in an order that depends on the keys alone.
#pragma once

#include <lua.hpp>

namespace orrery::script {

/// See `Sandbox::push_keys`. This charges for the sorting.
void push_keys(lua_State* lua, int table);

int ordered_pairs(lua_State* lua);
int ordered_next(lua_State* lua);

} // namespace orrery::script
