// The table library, with our lengths, a stable sort, and a charge for each element.
#include "faults.hpp"
#include "libraries.hpp"
#include "lua_function.hpp"
#include "machine.hpp"
#include "operators.hpp"

#include <fmt/format.h>

#include <bit>
#include <numeric>

namespace orrery::script {
namespace {

/// Userdata with an `__index` passes for a table.
void check_list(lua_State* lua, int argument) {
    if (lua_istable(lua, argument)) {
        return;
    }
    if (lua_isuserdata(lua, argument) == 0 ||
        luaL_getmetafield(lua, argument, "__index") == LUA_TNIL) {
        luaL_typeerror(lua, argument, "table");
    }
    lua_pop(lua, 1);
}

lua_Integer list_length(lua_State* lua) {
    check_list(lua, 1);
    return length(lua, 1);
}

/// The optional argument that defaults to the length of the list.
lua_Integer last_index(lua_State* lua, int argument) {
    check_list(lua, 1);
    return lua_isnoneornil(lua, argument) ? length(lua, 1) : luaL_checkinteger(lua, argument);
}

/// Charges for the elements from `first` to `last`, and returns how many they are.
lua_Integer charge_range(lua_State* lua, lua_Integer first, lua_Integer last, lua_Integer each) {
    const lua_Unsigned span = static_cast<lua_Unsigned>(last) - static_cast<lua_Unsigned>(first);
    const auto count = static_cast<lua_Integer>(std::min(span, lua_Unsigned{1} << 48U)) + 1;
    Machine::of(lua).charge(10 + (first > last ? 0 : count * each));
    return first > last ? 0 : count;
}

int insert(lua_State* lua) {
    const int arguments = lua_gettop(lua);
    const lua_Integer size = list_length(lua);
    luaL_argcheck(lua, size >= 0 && size < LUA_MAXINTEGER, 1, "length out of bounds");
    if (arguments != 2 && arguments != 3) {
        raise(lua, "wrong number of arguments to 'insert'");
    }
    const lua_Integer place = arguments == 2 ? size + 1 : luaL_checkinteger(lua, 2);
    luaL_argcheck(lua, place >= 1 && place <= size + 1, 2, "position out of bounds");
    charge_range(lua, place, size, 2);
    for (lua_Integer index = size; index >= place; --index) {
        lua_geti(lua, 1, index);
        lua_seti(lua, 1, index + 1);
    }
    lua_seti(lua, 1, place);
    return 0;
}

int remove(lua_State* lua) {
    const lua_Integer size = list_length(lua);
    lua_Integer place = luaL_optinteger(lua, 2, size);
    luaL_argcheck(lua, place == size || (place >= 1 && place - 1 <= size), 2,
                  "position out of bounds");
    charge_range(lua, place, size, 2);
    lua_geti(lua, 1, place);
    for (; place < size; ++place) {
        lua_geti(lua, 1, place + 1);
        lua_seti(lua, 1, place);
    }
    lua_pushnil(lua);
    lua_seti(lua, 1, place);
    return 1;
}

int concat(lua_State* lua) {
    const lua_Integer last = last_index(lua, 4);
    settle_nan(lua, 2);
    const std::string_view separator = lua_isnoneornil(lua, 2) ? "" : text_at(lua, 2);
    const lua_Integer first = luaL_optinteger(lua, 3, 1);
    const lua_Integer count = charge_range(lua, first, last, 4);
    luaL_Buffer text;
    luaL_buffinit(lua, &text);
    for (lua_Integer done = 0; done < count; ++done) {
        luaL_addlstring(&text, separator.data(), done == 0 ? 0 : separator.size());
        lua_geti(lua, 1, first + done);
        if (lua_isstring(lua, -1) == 0) {
            raise(lua, fmt::format("invalid value ({}) at index {} in table for 'concat'",
                                   luaL_typename(lua, -1), first + done));
        }
        settle_nan(lua, -1);
        Machine::of(lua).charge_bytes(separator.size() + text_at(lua, -1).size());
        luaL_addvalue(&text);
    }
    luaL_pushresult(&text);
    return 1;
}

int unpack(lua_State* lua) {
    const lua_Integer last = last_index(lua, 3);
    const lua_Integer first = luaL_optinteger(lua, 2, 1);
    const lua_Integer count = charge_range(lua, first, last, 2);
    luaL_checkstack(lua, static_cast<int>(std::min<lua_Integer>(count, LUAI_MAXSTACK)),
                    "too many results to unpack");
    for (lua_Integer done = 0; done < count; ++done) {
        lua_geti(lua, 1, first + done);
    }
    return static_cast<int>(count);
}

/// Lua's own `move` is the upvalue.
int move(lua_State* lua) {
    const lua_Integer first = luaL_checkinteger(lua, 2);
    charge_range(lua, first, luaL_checkinteger(lua, 3), 2);
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

/// Compares two elements of the copy at index 3.
bool comes_before(lua_State* lua, lua_Integer a, lua_Integer b) {
    lua_pushvalue(lua, 2);
    lua_rawgeti(lua, 3, a);
    lua_rawgeti(lua, 3, b);
    bool is_before = false;
    if (lua_isnil(lua, 2)) {
        is_before = lua_compare(lua, -2, -1, LUA_OPLT) != 0;
    } else {
        lua_call(lua, 2, 1);
        is_before = lua_toboolean(lua, -1) != 0;
    }
    lua_settop(lua, 3);
    return is_before;
}

/// A merge sort of our own, so that even an order that contradicts itself gives one result.
std::vector<int> sorted_indices(lua_State* lua, std::size_t size) {
    std::vector<int> order(size);
    std::vector<int> merged(size);
    std::iota(order.begin(), order.end(), 1);
    for (std::size_t run = 1; run < size; run *= 2) {
        for (std::size_t start = 0; start < size; start += 2 * run) {
            const std::size_t middle = std::min(start + run, size);
            const std::size_t end = std::min(middle + run, size);
            std::size_t left = start;
            std::size_t right = middle;
            for (std::size_t out = start; out < end; ++out) {
                const bool takes_right =
                    left == middle || (right < end && comes_before(lua, order[right], order[left]));
                merged[out] = order[takes_right ? right++ : left++];
            }
        }
        order.swap(merged);
    }
    return order;
}

int sort(lua_State* lua) {
    const lua_Integer size = std::max<lua_Integer>(list_length(lua), 0);
    luaL_argcheck(lua, size < INT_MAX, 1, "array too big");
    if (size > 1 && !lua_isnoneornil(lua, 2)) {
        luaL_checktype(lua, 2, LUA_TFUNCTION);
    }
    const auto rounds = static_cast<lua_Integer>(std::bit_width(static_cast<std::size_t>(size)));
    charge_range(lua, 1, size, 4 * rounds);
    lua_settop(lua, 2);
    lua_createtable(lua, static_cast<int>(size), 0);
    for (lua_Integer index = 1; index <= size; ++index) {
        lua_geti(lua, 1, index);
        lua_rawseti(lua, 3, index);
    }
    lua_Integer place = 0;
    for (const int index : sorted_indices(lua, static_cast<std::size_t>(size))) {
        lua_rawgeti(lua, 3, index);
        lua_seti(lua, 1, ++place);
    }
    return 0;
}

} // namespace

void open_table_library(lua_State* lua) {
    push_selection(lua, luaopen_table, {"move", "pack"});
    add_functions(lua, {{"concat", concat},
                        {"insert", insert},
                        {"remove", remove},
                        {"sort", lua_function<&sort>},
                        {"unpack", unpack}});
    lua_getfield(lua, -1, "move");
    lua_pushcclosure(lua, move, 1);
    lua_setfield(lua, -2, "move");
    lua_setglobal(lua, "table");
}

} // namespace orrery::script
