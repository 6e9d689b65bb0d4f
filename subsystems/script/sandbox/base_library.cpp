#include "faults.hpp"
#include "frozen.hpp"
#include "key_order.hpp"
#include "libraries.hpp"
#include "lua_function.hpp"
#include "machine.hpp"
#include "operators.hpp"

namespace orrery::script {
namespace {

/// The message handler of `pcall`, and of `xpcall` with the script's own as its upvalue.
int handle_error(lua_State* lua) {
    inspect_error(lua);
    if (!lua_isnone(lua, lua_upvalueindex(1)) && !Machine::of(lua).fault()) {
        lua_pushvalue(lua, lua_upvalueindex(1));
        lua_insert(lua, 1);
        lua_call(lua, 1, 1);
    }
    return 1;
}

/// The stack has the handler, the function and its arguments.
int call_with_handler(lua_State* lua) {
    Machine& machine = Machine::of(lua);
    const int status = lua_pcall(lua, lua_gettop(lua) - 2, LUA_MULTRET, 1);
    if (status != LUA_OK && status != LUA_ERRRUN) {
        machine.stop(error_here(lua, status == LUA_ERRMEM ? "the machine is out of memory"
                                                          : "an error could not be handled"));
    }
    machine.stop_if_doomed();

    // Unwinding the C++ stack is slow.
    machine.charge(status == LUA_OK ? 5 : 1000);
    luaL_checkstack(lua, 1, nullptr);
    lua_pushboolean(lua, status == LUA_OK ? 1 : 0);
    lua_replace(lua, 1);
    return lua_gettop(lua);
}

int protected_call(lua_State* lua) {
    luaL_checkany(lua, 1);
    lua_pushcfunction(lua, handle_error);
    lua_insert(lua, 1);
    return call_with_handler(lua);
}

int handled_call(lua_State* lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_pushcclosure(lua, handle_error, 1);
    lua_copy(lua, 1, 2);
    lua_replace(lua, 1);
    return call_with_handler(lua);
}

int to_string(lua_State* lua) {
    luaL_checkany(lua, 1);
    Machine::of(lua).charge(20);
    push_text(lua, 1);
    return 1;
}

int raw_get(lua_State* lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_checkany(lua, 2);
    lua_settop(lua, 2);
    unwrap(lua, 1);
    lua_rawget(lua, 1);
    return 1;
}

int raw_length(lua_State* lua) {
    if (lua_type(lua, 1) == LUA_TSTRING) {
        lua_len(lua, 1);
        return 1;
    }
    luaL_argexpected(lua, lua_istable(lua, 1), 1, "table or string");
    unwrap(lua, 1);
    lua_pushinteger(lua, border(lua, 1));
    return 1;
}

} // namespace

void open_base_library(lua_State* lua) {
    push_selection(
        lua, luaopen_base,
        {"_VERSION", "assert", "error", "ipairs", "rawequal", "select", "tonumber", "type"});
    add_functions(lua, {{"getmetatable", get_metatable},
                        {"next", lua_function<&ordered_next>},
                        {"pairs", lua_function<&ordered_pairs>},
                        {"pcall", protected_call},
                        {"rawget", raw_get},
                        {"rawlen", raw_length},
                        {"rawset", raw_set},
                        {"setmetatable", set_metatable},
                        {"tostring", to_string},
                        {"xpcall", handled_call}});
    lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
}

} // namespace orrery::script
