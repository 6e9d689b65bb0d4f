// The parts of Lua's own library that concern the world: chance, the log, and arrays in components.
#include "api.hpp"

#include "fields.hpp"

#include <fmt/core.h>

#include <bit>

namespace orrery::script {
namespace {

int random(lua_State* lua) {
    Runtime& runtime = Runtime::in_call(lua);
    const int count = lua_gettop(lua);
    if (count == 0) {
        lua_pushnumber(lua, static_cast<double>(runtime.random_bits() >> 11U) * 0x1p-53);
        return 1;
    }
    const std::int64_t low =
        count == 1 ? 1 : need_integer(lua, 1, "math.random's lower bound", INT64_MIN, INT64_MAX);
    const std::int64_t high =
        need_integer(lua, count == 1 ? 1 : 2, "math.random's upper bound", low, INT64_MAX);
    const std::uint64_t span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
    const std::uint64_t mask =
        span == 0 ? 0 : UINT64_MAX >> static_cast<unsigned>(std::countl_zero(span));
    std::uint64_t drawn = runtime.random_bits() & mask;
    while (drawn > span) {
        drawn = runtime.random_bits() & mask;
    }
    lua_pushinteger(lua, std::bit_cast<lua_Integer>(static_cast<std::uint64_t>(low) + drawn));
    return 1;
}

int print(lua_State* lua) {
    Runtime& runtime = Runtime::of(lua);
    std::string line;
    for (int argument = 1, count = lua_gettop(lua); argument <= count; ++argument) {
        runtime.sandbox().push_text(argument);
        line.append(argument == 1 ? "" : "\t").append(text_at(lua, -1));
        lua_pop(lua, 1);
    }
    runtime.sandbox().charge(1000 + std::ssize(line));
    runtime.log(line);
    return 0;
}

int refuse_seed(lua_State* /*lua*/) {
    throw Error("math.randomseed is not available: draws come from the scene's seed");
}

/// Stands for a function of the table library, its upvalue, that moves elements about. Those of an
/// array in a component are references to places, so it works on a copy, which is then written
/// back. Appending moves none.
template <bool Inserts> int rearrange(lua_State* lua) {
    const Handle handle = lua_islightuserdata(lua, 1) ? Handle::at(lua, 1) : Handle{};
    Runtime& runtime = Runtime::of(lua);
    const int count = lua_gettop(lua);
    const bool appends = Inserts && count == 2;
    const bool copies = !appends && handle.kind() == Handle::Kind::place &&
                        runtime.catalogue().place(handle.place()).is_array();
    for (int argument = 1; copies && argument <= count; ++argument) {
        runtime.push_copy(argument);
        lua_replace(lua, argument);
    }
    lua_pushvalue(lua, lua_upvalueindex(1));
    for (int argument = 1; argument <= count; ++argument) {
        luaL_checkstack(lua, 1, nullptr);
        lua_pushvalue(lua, argument);
    }
    lua_call(lua, count, LUA_MULTRET);
    if (copies) {
        write_field(runtime, runtime.catalogue().place(handle.place()),
                    {.row = handle.index(), .offset = handle.offset()}, 1);
    }
    return lua_gettop(lua) - count;
}

} // namespace

void install_library(Runtime& runtime) {
    lua_pushcfunction(runtime.lua(), lua_function<print>);
    runtime.sandbox().add_global("print");
    lua_pushcfunction(runtime.lua(), lua_function<random>);
    runtime.sandbox().add_global("math.random");
    lua_pushcfunction(runtime.lua(), lua_function<refuse_seed>);
    runtime.sandbox().add_global("math.randomseed");
    for (const char* name : {"insert", "remove", "sort", "move"}) {
        lua_getglobal(runtime.lua(), "table");
        lua_getfield(runtime.lua(), -1, name);
        lua_pushcclosure(runtime.lua(),
                         name == std::string_view("insert") ? lua_function<rearrange<true>>
                                                            : lua_function<rearrange<false>>,
                         1);
        runtime.sandbox().add_global(fmt::format("table.{}", name).c_str());
        lua_pop(runtime.lua(), 1);
    }
}

} // namespace orrery::script
