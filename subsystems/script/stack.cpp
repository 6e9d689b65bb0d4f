#include "stack.hpp"

#include <orrery/error.hpp>
#include <orrery/text_file.hpp>

#include <fmt/core.h>

#include <cmath>

namespace orrery::script {

std::string describe(lua_State* lua, int index) {
    switch (lua_type(lua, index)) {
    case LUA_TNONE:
    case LUA_TNIL:
        return "nil";
    case LUA_TBOOLEAN:
        return lua_toboolean(lua, index) != 0 ? "true" : "false";
    case LUA_TNUMBER:
        if (lua_isinteger(lua, index) != 0) {
            return std::to_string(lua_tointeger(lua, index));
        }
        return std::isnan(lua_tonumber(lua, index)) ? "nan"
                                                    : fmt::format("{}", lua_tonumber(lua, index));
    case LUA_TSTRING:
        return text_at(lua, index).size() <= 60 && is_utf8(text_at(lua, index))
                   ? fmt::format("\"{}\"", text_at(lua, index))
                   : "that string";
    case LUA_TLIGHTUSERDATA:
        return is_entity(lua, index) ? "an entity" : "a reference";
    default:
        return fmt::format("a {}", luaL_typename(lua, index));
    }
}

void refuse(lua_State* lua, int index, std::string_view what, std::string_view wanted) {
    throw Error(fmt::format("{} must be {}, not {}", what, wanted, describe(lua, index)));
}

std::string_view need_text(lua_State* lua, int index, std::string_view what) {
    if (lua_type(lua, index) != LUA_TSTRING) {
        refuse(lua, index, what, "a string");
    }
    const std::string_view text = text_at(lua, index);
    if (!is_utf8(text)) {
        throw Error(fmt::format(
            "{} must be text in UTF-8; was a character cut in two, or the script saved in "
            "another encoding?",
            what));
    }
    return text;
}

double need_number(lua_State* lua, int index, std::string_view what) {
    const double number = lua_tonumber(lua, index);
    if (lua_type(lua, index) != LUA_TNUMBER || !std::isfinite(number)) {
        refuse(lua, index, what, "a finite number");
    }
    return number;
}

std::int64_t need_integer(lua_State* lua, int index, std::string_view what, std::int64_t low,
                          std::int64_t high) {
    int is_whole = 0;
    const std::int64_t number = lua_tointegerx(lua, index, &is_whole);
    if (lua_type(lua, index) != LUA_TNUMBER || is_whole == 0 || number < low || number > high) {
        refuse(lua, index, what,
               low == INT64_MIN ? "a whole number"
                                : fmt::format("a whole number from {} to {}", low, high));
    }
    return number;
}

Entity need_entity(lua_State* lua, int index, std::string_view what) {
    if (!is_entity(lua, index)) {
        refuse(lua, index, what, "an entity");
    }
    return Handle::at(lua, index).entity();
}

} // namespace orrery::script
