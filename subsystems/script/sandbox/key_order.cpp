#include "key_order.hpp"

#include "faults.hpp"
#include "frozen.hpp"
#include "machine.hpp"

#include <bit>
#include <compare>
#include <cstdint>

namespace orrery::script {
namespace {

/// Its address is the key under which the metatable of a frozen table keeps the list of its keys.
constexpr char list_key = 0;

/// The members compare in the order of `pairs`.
struct Key {
    enum class Rank { boolean, number, string, handle, none };

    Rank rank = Rank::none;
    double number = 0;     ///< Rounded, for a large integer.
    bool is_float = false; ///< Only 2^63 ties with integers, as Lua keeps whole keys as integers.
    std::int64_t integer = 0;
    std::string_view text;

    friend std::partial_ordering operator<=>(const Key&, const Key&) = default;
};

Key key_at(lua_State* lua, int index) {
    switch (lua_type(lua, index)) {
    case LUA_TBOOLEAN:
        return {.rank = Key::Rank::boolean, .integer = lua_toboolean(lua, index)};
    case LUA_TNUMBER: {
        int is_whole = 0;
        const std::int64_t whole = lua_tointegerx(lua, index, &is_whole);
        return {Key::Rank::number, lua_tonumber(lua, index), is_whole == 0, whole};
    }
    case LUA_TSTRING:
        return {.rank = Key::Rank::string, .text = text_at(lua, index)};
    case LUA_TLIGHTUSERDATA: {
        const auto bits = std::bit_cast<std::intptr_t>(lua_touserdata(lua, index));
        return {.rank = bits < 0 ? Key::Rank::none : Key::Rank::handle, .integer = bits};
    }
    default:
        return {};
    }
}

void push_key(lua_State* lua, const Key& key) {
    if (key.rank == Key::Rank::string) {
        push(lua, key.text);
    } else if (key.rank == Key::Rank::boolean) {
        lua_pushboolean(lua, static_cast<int>(key.integer));
    } else if (key.rank == Key::Rank::handle) {
        lua_pushlightuserdata(lua, std::bit_cast<void*>(static_cast<std::intptr_t>(key.integer)));
    } else if (key.is_float) {
        lua_pushnumber(lua, key.number);
    } else {
        lua_pushinteger(lua, key.integer);
    }
}

/// Calls `visit` with each key, in Lua's order, and returns the cost. It fails only at the end, so
/// that neither the message nor the charge depends on that order.
template <class Visit> std::int64_t scan(lua_State* lua, int table, const Visit& visit) {
    std::int64_t cost = 0;
    bool has_order = true;
    for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
        const Key key = key_at(lua, -2);
        has_order = has_order && key.rank != Key::Rank::none;
        cost += 8 + static_cast<std::int64_t>(key.text.size() / 32);
        visit(key);
    }
    if (!has_order) {
        Machine::of(lua).charge(cost);
        raise(lua, "cannot go through this table: only keys that are booleans, numbers, strings or "
                   "entities have an order that is the same in every run");
    }
    return cost;
}

/// Returns the cost.
std::int64_t push_sorted_keys(lua_State* lua, int table) {
    std::vector<Key> keys;
    keys.reserve(8);
    const std::int64_t cost = scan(lua, table, [&](const Key& key) { keys.push_back(key); });
    if (!std::ranges::is_sorted(keys)) {
        std::ranges::sort(keys);
    }
    lua_createtable(lua, static_cast<int>(keys.size()), 1);
    lua_Integer count = 0;
    for (const Key& key : keys) {
        push_key(lua, key);
        lua_rawseti(lua, -2, ++count);
    }
    return 30 + cost + count * static_cast<std::int64_t>(std::bit_width(keys.size()));
}

/// Pushes the keys of argument 1 if that is frozen. They are sorted once, and for free, since which
/// call comes first differs between runs.
bool push_frozen_keys(lua_State* lua) {
    if (!push_contents(lua, 1)) {
        return false;
    }
    const int contents = lua_gettop(lua);
    lua_getmetatable(lua, 1);
    if (lua_rawgetp(lua, -1, &list_key) == LUA_TNIL) {
        push_sorted_keys(lua, contents);
        lua_pushvalue(lua, -1);
        lua_rawsetp(lua, contents + 1, &list_key);
    }
    lua_replace(lua, contents);
    lua_settop(lua, contents);
    return true;
}

/// How many keys of the list come no later than argument 2. Element 0 has the last such answer.
lua_Integer position(lua_State* lua, int list) {
    if (lua_isnil(lua, 2)) {
        return 0;
    }
    lua_rawgeti(lua, list, 0);
    const lua_Integer last = lua_tointeger(lua, -1);
    lua_rawgeti(lua, list, last);
    if (last > 0 && lua_rawequal(lua, -1, 2) != 0) {
        return last;
    }
    const Key key = key_at(lua, 2);
    if (key.rank == Key::Rank::none) {
        raise(lua, "invalid key to 'next'");
    }
    lua_Integer low = 0;
    for (auto high = static_cast<lua_Integer>(lua_rawlen(lua, list)); low < high; lua_pop(lua, 1)) {
        const lua_Integer middle = (low + high + 1) / 2;
        lua_rawgeti(lua, list, middle);
        if (key_at(lua, -1) <= key) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

/// Returns the first key of the list after argument 2 that argument 1 still has, and its value.
int step(lua_State* lua, int list) {
    unwrap(lua, 1);
    Machine& machine = Machine::of(lua);
    for (lua_Integer at = position(lua, list) + 1; lua_rawgeti(lua, list, at) != LUA_TNIL; ++at) {
        machine.charge(8);
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, 1) != LUA_TNIL) {
            lua_pushinteger(lua, at);
            lua_rawseti(lua, list, 0);
            return 2;
        }
        lua_pop(lua, 2);
    }
    return 1;
}

int step_of_pairs(lua_State* lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    return step(lua, lua_upvalueindex(1));
}

/// Asking whether a table is empty needs no sorting.
int first_pair(lua_State* lua) {
    Key least;
    Machine::of(lua).charge(scan(lua, 1, [&](const Key& key) { least = std::min(least, key); }));
    if (least.rank == Key::Rank::none) {
        lua_pushnil(lua);
        return 1;
    }
    push_key(lua, least);
    lua_pushvalue(lua, -1);
    lua_rawget(lua, 1);
    return 2;
}

} // namespace

void push_keys(lua_State* lua, int table) {
    Machine::of(lua).charge(push_sorted_keys(lua, lua_absindex(lua, table)));
}

int ordered_pairs(lua_State* lua) {
    luaL_checkany(lua, 1);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    if (!push_frozen_keys(lua)) {
        push_keys(lua, 1);
    }
    lua_pushcclosure(lua, step_of_pairs, 1);
    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    return 3;
}

int ordered_next(lua_State* lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    if (push_frozen_keys(lua)) {
        return step(lua, 3);
    }
    if (!Machine::of(lua).has_key_lists) {
        push_weak_keyed_table(lua);
        set_slot(lua, Slot::key_lists);
        Machine::of(lua).has_key_lists = true;
    }

    // A loop sorts the keys at its second step, and a new start drops them.
    push_slot(lua, Slot::key_lists);
    lua_pushvalue(lua, 1);
    const bool is_listed = lua_rawget(lua, 3) != LUA_TNIL;
    lua_pushvalue(lua, 1);
    if (lua_isnil(lua, 2)) {
        lua_pushnil(lua);
        lua_rawset(lua, 3);
        return first_pair(lua);
    }
    if (!is_listed) {
        push_keys(lua, 1);
        lua_copy(lua, -1, 4);
        lua_rawset(lua, 3);
    }
    return step(lua, 4);
}

} // namespace orrery::script
