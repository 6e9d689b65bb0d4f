// Lua's own `string` and `utf8`, behind functions that charge and keep out addresses and signed
// NaNs.
#include "faults.hpp"
#include "libraries.hpp"
#include "machine.hpp"
#include "operators.hpp"

namespace orrery::script {
namespace {

/// Runs the upvalue, a function of Lua's library, as part of this call, so that errors keep their
/// place and the function's name. It charges for the results.
int metered(lua_State* lua) {
    for (int argument = lua_gettop(lua); argument > 0; --argument) {
        settle_nan(lua, argument);
    }
    const int results = lua_tocfunction(lua, lua_upvalueindex(1))(lua);
    std::size_t bytes = 0;
    for (int result = -results; result < 0; ++result) {
        bytes += lua_type(lua, result) == LUA_TSTRING ? lua_rawlen(lua, result) : 0;
    }
    Machine::of(lua).charge(10 + results + static_cast<std::int64_t>(bytes / 16));
    return results;
}

/// The same for a function that may read all of its first argument and return little.
int scanning(lua_State* lua) {
    if (lua_type(lua, 1) == LUA_TSTRING) {
        Machine::of(lua).charge(static_cast<std::int64_t>(lua_rawlen(lua, 1) / 4));
    }
    return metered(lua);
}

int repeat(lua_State* lua) {
    const auto is_empty = [&](int index) {
        return lua_type(lua, index) == LUA_TSTRING && lua_rawlen(lua, index) == 0;
    };
    if (is_empty(1) && (lua_isnoneornil(lua, 3) || is_empty(3))) {
        luaL_checkinteger(lua, 2);
        lua_settop(lua, 1);
        return 1;
    }
    return metered(lua);
}

int format(lua_State* lua) {
    settle_nan(lua, 1);
    const std::string_view text = text_at(lua, 1);
    int argument = 1;
    for (std::size_t at = text.find('%'); at < text.size(); at = text.find('%', at + 1)) {
        at = text.find_first_not_of("-+ #0123456789.", at + 1);
        if (at >= text.size()) {
            break;
        }
        if (text[at] == 'p') {
            raise(lua, "'%p' is not available to scripts: addresses differ between runs");
        }
        argument += text[at] == '%' ? 0 : 1;
        if (text[at] == 's' && argument <= lua_gettop(lua)) {
            push_text(lua, argument);
            lua_replace(lua, argument);
        }
    }
    Machine::of(lua).charge(std::int64_t{30} * argument);
    return scanning(lua);
}

/// Puts `wrapper` in front of these functions of the table on top.
void wrap(lua_State* lua, lua_CFunction wrapper, std::initializer_list<const char*> names) {
    for (const char* name : names) {
        lua_getfield(lua, -1, name);
        lua_pushcclosure(lua, wrapper, 1);
        lua_setfield(lua, -2, name);
    }
}

} // namespace

void open_string_libraries(lua_State* lua) {
    push_selection(lua, luaopen_string,
                   {"byte", "char", "format", "len", "lower", "pack", "packsize", "rep", "reverse",
                    "sub", "unpack", "upper"});
    wrap(lua, metered, {"byte", "char", "len", "lower", "reverse", "sub", "upper"});
    wrap(lua, scanning, {"pack", "packsize", "unpack"});
    wrap(lua, repeat, {"rep"});
    wrap(lua, format, {"format"});
    add_pattern_functions(lua);

    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    lua_pushvalue(lua, -3);
    lua_setfield(lua, -2, "__index");
    lua_pop(lua, 2);
    lua_setglobal(lua, "string");

    push_selection(lua, luaopen_utf8,
                   {"char", "charpattern", "codepoint", "codes", "len", "offset"});
    wrap(lua, metered, {"char", "codepoint", "codes"});
    wrap(lua, scanning, {"len", "offset"});
    lua_setglobal(lua, "utf8");

    lua_pushglobaltable(lua);
    wrap(lua, scanning, {"tonumber"});
    lua_pop(lua, 1);
}

} // namespace orrery::script
