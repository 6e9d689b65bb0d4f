#include "operators.hpp"

#include "faults.hpp"
#include "frozen.hpp"
#include "machine.hpp"
#include "power.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>

namespace orrery::script {
namespace {

std::string_view type_name(lua_State* lua, int index) {
    index = lua_absindex(lua, index);
    const int name = luaL_getmetafield(lua, index, "__name");
    if (name == LUA_TSTRING) {
        return text_at(lua, -1);
    }
    return lua_islightuserdata(lua, index) ? "userdata" : luaL_typename(lua, index);
}

/// `names` has a description for each operand, with ";" between them.
[[noreturn]] void raise_operand(lua_State* lua, const char* action, int operand,
                                std::string_view names) {
    for (int skipped = 1; skipped < operand; ++skipped) {
        names.remove_prefix(names.find(';') + 1);
    }
    raise(lua, fmt::format("attempt to {} a {} value{}", action, type_name(lua, operand),
                           names.substr(0, names.find(';'))));
}

/// Pushes the result of the metamethod of either operand, if there is one. Strings have none of
/// ours.
bool call_metamethod(lua_State* lua, const char* event, int left, int right) {
    const auto push_handler = [&](int operand) {
        return lua_type(lua, operand) != LUA_TSTRING &&
               luaL_getmetafield(lua, operand, event) != LUA_TNIL;
    };
    if (!push_handler(left) && !push_handler(right)) {
        return false;
    }
    lua_pushvalue(lua, left);
    lua_pushvalue(lua, right);
    lua_call(lua, 2, 1);
    return true;
}

/// Pushes `#` of the value, unless it has none.
bool push_length(lua_State* lua, int index) {
    const int type = lua_type(lua, index);
    if (type == LUA_TSTRING) {
        lua_len(lua, index);
    } else if (luaL_getmetafield(lua, index, "__len") != LUA_TNIL) {
        lua_pushvalue(lua, index);
        lua_pushvalue(lua, index);
        lua_call(lua, 2, 1);
    } else if (type == LUA_TTABLE) {
        lua_pushinteger(lua, border(lua, index));
    } else {
        return false;
    }
    return true;
}

int length_operator(lua_State* lua) {
    if (!push_length(lua, 1)) {
        raise_operand(lua, "get length of", 1, text_at(lua, 2));
    }
    return 1;
}

int power_operator(lua_State* lua) {
    int has_base = 0;
    int has_exponent = 0;
    const double base = lua_tonumberx(lua, 1, &has_base);
    const double exponent = lua_tonumberx(lua, 2, &has_exponent);
    if (has_base != 0 && has_exponent != 0) {
        lua_pushnumber(lua, power(base, exponent));
    } else if (!call_metamethod(lua, "__pow", 1, 2)) {
        raise_operand(lua, "perform arithmetic on", has_base == 0 ? 1 : 2, text_at(lua, 3));
    }
    return 1;
}

int concat_operator(lua_State* lua) {
    // The descriptions are a constant of the caller, so they outlive their place on the stack.
    const std::string_view names = text_at(lua, -1);
    lua_pop(lua, 1);
    for (int last = lua_gettop(lua); last > 1; last = lua_gettop(lua)) {
        int first = last + 1;
        while (first > 1 && lua_isstring(lua, first - 1) != 0) {
            settle_nan(lua, --first);
        }
        if (first < last) {
            lua_concat(lua, last - first + 1);
            Machine::of(lua).charge(10 + static_cast<std::int64_t>(lua_rawlen(lua, -1) / 32));
        } else if (call_metamethod(lua, "__concat", last - 1, last)) {
            lua_replace(lua, last - 1);
            lua_settop(lua, last - 1);
        } else {
            raise_operand(lua, "concatenate", lua_isstring(lua, last - 1) != 0 ? last : last - 1,
                          names);
        }
    }
    return 1;
}

int stop(lua_State* lua) {
    Machine::of(lua).stop_for_budget();
}

int refuse_write(lua_State* lua) {
    raise_frozen(lua, text_at(lua, 1));
}

int need(lua_State* lua) {
    if (lua_isnil(lua, 1)) {
        raise_absent(lua, text_at(lua, 2));
    }
    lua_settop(lua, 1);
    return 1;
}

} // namespace

lua_Integer border(lua_State* lua, int table) {
    // The probes are popped in batches, which halves the calls into Lua.
    const int top = lua_gettop(lua);
    unsigned probes = 0;
    const auto has = [&](lua_Unsigned key) {
        if (++probes % 8 == 0) {
            lua_settop(lua, top);
        }
        return key <= LUA_MAXINTEGER &&
               lua_rawgeti(lua, table, static_cast<lua_Integer>(key)) != LUA_TNIL;
    };
    lua_Unsigned present = 0;
    lua_Unsigned absent = 1;
    for (; has(absent); absent = absent >> 60U == 0 ? absent * 8 : lua_Unsigned{1} << 63U) {
        present = absent;
    }
    while (absent - present > 1) {
        const lua_Unsigned middle = present + (absent - present) / 2;
        (has(middle) ? present : absent) = middle;
    }
    lua_settop(lua, top);
    return static_cast<lua_Integer>(present);
}

lua_Integer length(lua_State* lua, int index) {
    int is_integer = 0;
    const lua_Integer size = push_length(lua, index) ? lua_tointegerx(lua, -1, &is_integer) : 0;
    if (is_integer == 0) {
        raise(lua, "object length is not an integer");
    }
    lua_pop(lua, 1);
    return size;
}

void settle_nan(lua_State* lua, int index) {
    if (lua_type(lua, index) == LUA_TNUMBER && std::isnan(lua_tonumber(lua, index))) {
        index = lua_absindex(lua, index);
        lua_pushnumber(lua, std::bit_cast<double>(std::uint64_t{0x7ff8} << 48U));
        lua_replace(lua, index);
    }
}

std::string_view push_text(lua_State* lua, int index) {
    index = lua_absindex(lua, index);
    const int result = lua_gettop(lua) + 1;
    if (lua_isstring(lua, index) != 0) {
        lua_pushvalue(lua, index);
    } else if (luaL_callmeta(lua, index, "__tostring") != 0) {
        if (lua_isstring(lua, -1) == 0) {
            raise(lua, "'__tostring' must return a string");
        }
    } else if (lua_isboolean(lua, index)) {
        lua_pushstring(lua, lua_toboolean(lua, index) != 0 ? "true" : "false");
    } else {
        push(lua, type_name(lua, index));
        lua_copy(lua, -1, result);
        lua_settop(lua, result);
    }
    settle_nan(lua, result);
    return text_at(lua, result);
}

int push_helpers(lua_State* lua) {
    constexpr std::array<lua_CFunction, 6> helpers{
        stop, refuse_write, need, length_operator, power_operator, concat_operator};
    for (const lua_CFunction helper : helpers) {
        lua_pushcfunction(lua, helper);
    }
    return static_cast<int>(helpers.size());
}

} // namespace orrery::script
