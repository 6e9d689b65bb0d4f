#include "libraries.hpp"
#include "power.hpp"

#include <orrery/abi/elementary.h>

namespace orrery::script {
namespace {

template <double (*Function)(double)> int unary(lua_State* lua) {
    lua_pushnumber(lua, Function(luaL_checknumber(lua, 1)));
    return 1;
}

int arc_tangent(lua_State* lua) {
    const double y = luaL_checknumber(lua, 1);
    const double x = luaL_optnumber(lua, 2, 1);
    lua_pushnumber(lua, orr_atan2(y, x));
    return 1;
}

int any_logarithm(lua_State* lua) {
    const double x = luaL_checknumber(lua, 1);
    lua_pushnumber(lua,
                   lua_isnoneornil(lua, 2) ? logarithm(x) : logarithm(x, luaL_checknumber(lua, 2)));
    return 1;
}

} // namespace

void open_math_library(lua_State* lua) {
    // IEEE 754 leaves these no freedom.
    push_selection(lua, luaopen_math,
                   {"abs", "ceil", "deg", "floor", "fmod", "huge", "max", "maxinteger", "min",
                    "mininteger", "modf", "pi", "rad", "sqrt", "tointeger", "type", "ult"});
    add_functions(lua, {{"acos", unary<orr_acos>},
                        {"asin", unary<orr_asin>},
                        {"atan", arc_tangent},
                        {"cos", unary<orr_cos>},
                        {"exp", unary<exponential>},
                        {"log", any_logarithm},
                        {"sin", unary<orr_sin>},
                        {"tan", unary<orr_tan>}});
    lua_setglobal(lua, "math");
}

} // namespace orrery::script
