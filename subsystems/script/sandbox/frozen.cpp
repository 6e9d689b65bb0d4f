#include "frozen.hpp"

#include "faults.hpp"
#include "machine.hpp"
#include "operators.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

namespace orrery::script {
namespace {

/// Their addresses are keys of a frozen table's metatable: for its contents, and for the same again
/// if they may be a metatable.
constexpr std::array<char, 2> key_places{};
constexpr const char* contents_key = key_places.data();
constexpr const char* class_key = &key_places[1];

bool push_hidden(lua_State* lua, int index, const char* key) {
    if (lua_type(lua, index) != LUA_TTABLE || lua_getmetatable(lua, index) == 0) {
        return false;
    }
    if (lua_rawgetp(lua, -1, key) == LUA_TNIL) {
        lua_pop(lua, 2);
        return false;
    }
    lua_replace(lua, -2);
    return true;
}

/// The field of this metatable that is not allowed, or null.
const char* forbidden_field(lua_State* lua, int table) {
    for (const char* name : {"__gc", "__mode"}) {
        const bool found = push_raw_field(lua, table, name) != LUA_TNIL;
        lua_pop(lua, 1);
        if (found) {
            return name;
        }
    }
    return nullptr;
}

/// Pushes the face of a metatable: itself if it is a script's own, a frozen table if it is that
/// one's contents, and nil or false if it is the engine's.
int push_face(lua_State* lua, int metatable) {
    metatable = lua_absindex(lua, metatable);
    push_slot(lua, Slot::faces);
    lua_pushvalue(lua, metatable);
    const int type = lua_rawget(lua, -2);
    lua_replace(lua, -2);
    return type;
}

/// Pops a value into one of the slots that hold a table, under the key at `key`.
void store(lua_State* lua, Slot slot, int key) {
    key = lua_absindex(lua, key);
    push_slot(lua, slot);
    lua_pushvalue(lua, key);
    lua_pushvalue(lua, -3);
    lua_rawset(lua, -3);
    lua_pop(lua, 2);
}

[[noreturn]] void raise_frozen_key(lua_State* lua, int key) {
    const int type = lua_type(lua, key);
    if (type != LUA_TSTRING && type != LUA_TNUMBER && type != LUA_TBOOLEAN) {
        raise_frozen(lua, "a key of this table");
    }
    const std::string_view text = push_text(lua, key);
    raise_frozen(lua, type == LUA_TSTRING ? fmt::format("field '{}' of this table", text)
                                          : fmt::format("element [{}] of this table", text));
}

int write_frozen(lua_State* lua) {
    push_contents(lua, 1);
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, 4) != LUA_TNIL ||
        luaL_getmetafield(lua, 4, "__newindex") != LUA_TFUNCTION) {
        raise_frozen_key(lua, 2);
    }
    lua_insert(lua, 1);
    lua_settop(lua, 4);
    lua_call(lua, 3, 0);
    return 0;
}

/// An `__index` function must be given the frozen table, not its contents.
int read_frozen(lua_State* lua) {
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, lua_upvalueindex(1)) == LUA_TNIL) {
        lua_pushvalue(lua, lua_upvalueindex(2));
        lua_pushvalue(lua, 1);
        lua_pushvalue(lua, 2);
        lua_call(lua, 2, 1);
    }
    return 1;
}

int measure_frozen(lua_State* lua) {
    push_contents(lua, 1);
    lua_pushinteger(lua, border(lua, lua_gettop(lua)));
    return 1;
}

/// Makes the empty table at `shell` stand for the one at `contents`, with that one's metamethods.
void seal(lua_State* lua, int shell, int contents) {
    lua_createtable(lua, 0, 5);
    const int hidden = lua_gettop(lua);
    lua_pushcfunction(lua, measure_frozen);
    lua_setfield(lua, hidden, "__len");
    if (lua_getmetatable(lua, contents) != 0) {
        for (lua_pushnil(lua); lua_next(lua, hidden + 1) != 0; lua_pop(lua, 1)) {
            if (lua_type(lua, -2) == LUA_TSTRING && text_at(lua, -2).starts_with("__") &&
                text_at(lua, -2) != "__mode" && text_at(lua, -2) != "__gc") {
                lua_pushvalue(lua, -2);
                lua_pushvalue(lua, -2);
                lua_rawset(lua, hidden);
            }
        }
    }
    lua_pushvalue(lua, contents);
    if (lua_getfield(lua, hidden, "__index") == LUA_TFUNCTION) {
        lua_pushcclosure(lua, read_frozen, 2);
    } else {
        lua_pop(lua, 1);
    }
    lua_setfield(lua, hidden, "__index");
    lua_pushcfunction(lua, write_frozen);
    lua_setfield(lua, hidden, "__newindex");
    lua_pushvalue(lua, contents);
    lua_rawsetp(lua, hidden, contents_key);
    if (forbidden_field(lua, contents) == nullptr) {
        lua_pushvalue(lua, contents);
        lua_rawsetp(lua, hidden, class_key);
    }
    lua_settop(lua, hidden);
    lua_setmetatable(lua, shell);
    lua_pushvalue(lua, shell);
    store(lua, Slot::faces, contents);
}

/// Finds what a file has made, without recursion. `found` maps each table to its new contents.
class Search {
public:
    Search(lua_State* lua, int pending, int found)
        : lua_(lua), pending_(pending), found_(found),
          count_(static_cast<lua_Integer>(lua_rawlen(lua, pending))) {}

    void run() {
        const int value = lua_gettop(lua_) + 1;
        for (; count_ > 0; lua_settop(lua_, value - 1)) {
            const int type = lua_rawgeti(lua_, pending_, count_--);
            lua_pushvalue(lua_, value);
            if (lua_rawget(lua_, found_) != LUA_TNIL) {
                continue;
            }
            if (type == LUA_TFUNCTION) {
                visit_function(value);
            } else if (type == LUA_TTABLE && !push_contents(lua_, value) &&
                       (push_face(lua_, value) == LUA_TNIL || lua_rawequal(lua_, -1, value) != 0)) {
                visit_table(value);
            }
        }
    }

private:
    void add(int index) {
        if (lua_istable(lua_, index) || lua_isfunction(lua_, index)) {
            lua_pushvalue(lua_, index);
            lua_rawseti(lua_, pending_, ++count_);
        }
    }

    void visit_function(int function) {
        lua_pushvalue(lua_, function);
        lua_pushboolean(lua_, 1);
        lua_rawset(lua_, found_);

        lua_Debug info{};
        lua_pushvalue(lua_, function);
        lua_getinfo(lua_, ">Su", &info);
        for (int index = 1; info.source[0] == '@' && index <= info.nups; ++index) {
            if (std::string_view(lua_getupvalue(lua_, function, index)) != "_ENV") {
                add(-1);
            }
            lua_pop(lua_, 1);
        }
    }

    void visit_table(int table) {
        if (lua_getmetatable(lua_, table) != 0 && push_face(lua_, -1) == LUA_TTABLE) {
            add(-1);
        }
        lua_pushvalue(lua_, table);
        lua_newtable(lua_);
        const int contents = lua_gettop(lua_);
        for (lua_pushnil(lua_); lua_next(lua_, table) != 0;) {
            add(-2);
            add(-1);
            lua_pushvalue(lua_, -2);
            lua_insert(lua_, -2);
            lua_rawset(lua_, contents);
        }
        lua_rawset(lua_, found_);
    }

    lua_State* lua_;
    int pending_;
    int found_;
    lua_Integer count_;
};

/// Gives the contents the table's metatable, or that one's contents if it is being frozen too.
void move_metatable(lua_State* lua, int table, int contents, int found) {
    if (lua_getmetatable(lua, table) != 0) {
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, found) == LUA_TNIL) {
            lua_pop(lua, 1);
        }
        lua_setmetatable(lua, contents);
    }
}

void clear(lua_State* lua, int table) {
    for (lua_pushnil(lua); lua_next(lua, table) != 0;) {
        lua_copy(lua, -2, -1);
        lua_pushnil(lua);
        lua_rawset(lua, table);
    }
}

bool is_called_by_trusted_code(lua_State* lua) {
    lua_Debug caller{};
    return lua_getstack(lua, 1, &caller) != 0 && lua_getinfo(lua, "S", &caller) != 0 &&
           std::string_view(caller.source) == trusted_chunk;
}

void watch(lua_State* lua, int metatable) {
    if (!std::exchange(Machine::of(lua).has_watched, true)) {
        push_weak_keyed_table(lua);
        set_slot(lua, Slot::watched);
    }
    push(lua, nearest_place(lua));
    store(lua, Slot::watched, metatable);
}

/// Checks a table that is not frozen for use as a metatable, and notes whose it is.
void admit_metatable(lua_State* lua, int metatable) {
    const bool is_new = push_face(lua, metatable) == LUA_TNIL;
    if (is_new && is_called_by_trusted_code(lua)) {
        lua_pushboolean(lua, 0);
        store(lua, Slot::faces, metatable);
    } else if (is_new || lua_rawequal(lua, -1, metatable) != 0) {
        Machine::of(lua).charge(30);
        if (const char* field = forbidden_field(lua, metatable)) {
            raise_absent(lua, field);
        }
        if (is_new) {
            lua_pushvalue(lua, metatable);
            store(lua, Slot::faces, metatable);
            watch(lua, metatable);
        }
    }
}

} // namespace

bool push_contents(lua_State* lua, int index) {
    return push_hidden(lua, index, contents_key);
}

void unwrap(lua_State* lua, int index) {
    if (push_contents(lua, index)) {
        lua_replace(lua, index < 0 ? index - 1 : index);
    }
}

void freeze_all(lua_State* lua, int list) {
    lua_newtable(lua);
    const int found = lua_gettop(lua);
    Search(lua, list, found).run();

    const int table = found + 1;
    const int contents = found + 2;
    for (lua_pushnil(lua); lua_next(lua, found) != 0; lua_settop(lua, table)) {
        if (lua_istable(lua, table)) {
            move_metatable(lua, table, contents, found);
            clear(lua, table);
            seal(lua, table, contents);
        }
    }
    lua_pop(lua, 1);
}

void make_view(lua_State* lua) {
    luaL_checkstack(lua, 16, nullptr);
    const int table = lua_gettop(lua);
    const bool is_frozen = push_contents(lua, table);
    if (!is_frozen && (push_face(lua, table) != LUA_TTABLE || lua_rawequal(lua, -1, table) != 0)) {
        lua_newtable(lua);
        const int view = lua_gettop(lua);
        seal(lua, view, table);
        for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_settop(lua, view + 1)) {
            if (lua_istable(lua, -1)) {
                make_view(lua);
                lua_pushvalue(lua, -2);
                lua_insert(lua, -2);
                lua_rawset(lua, table);
            }
        }
    }
    if (!is_frozen) {
        lua_replace(lua, table);
    }
    lua_settop(lua, table);
}

void raise_frozen(lua_State* lua, std::string_view what) {
    raise(lua, fmt::format("cannot change {}: it is frozen once its file has loaded, as a rewind "
                           "would not restore it; keep what changes in self.vars",
                           what));
}

void check_metatables(lua_State* lua) {
    Machine& machine = Machine::of(lua);
    if (!machine.has_watched) {
        return;
    }
    push_slot(lua, Slot::watched);
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
        if (const char* field = forbidden_field(lua, -2)) {
            machine.stop(error_here(
                lua, fmt::format("{}this metatable was later given '{}', which is not available to "
                                 "scripts: {}",
                                 text_at(lua, -1), field, why_absent(field))));
        }
    }
    lua_pop(lua, 1);
}

int get_metatable(lua_State* lua) {
    luaL_checkany(lua, 1);
    unwrap(lua, 1);
    if (lua_getmetatable(lua, 1) == 0) {
        lua_pushnil(lua);
    } else if (!lua_istable(lua, 1) || (push_raw_field(lua, -1, "__metatable") == LUA_TNIL &&
                                        push_face(lua, -2) == LUA_TNIL)) {
        lua_pushboolean(lua, 0);
    }
    return 1;
}

int set_metatable(lua_State* lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    const int type = lua_type(lua, 2);
    luaL_argexpected(lua, type == LUA_TNIL || type == LUA_TTABLE, 2, "nil or table");
    if (lua_getmetatable(lua, 1) != 0) {
        if (push_contents(lua, 1)) {
            raise_frozen(lua, "the metatable of this table");
        }
        if (push_raw_field(lua, -1, "__metatable") != LUA_TNIL ||
            push_face(lua, -2) != LUA_TTABLE) {
            raise(lua, "cannot change a protected metatable");
        }
    }
    if (!push_hidden(lua, 2, class_key)) {
        if (push_contents(lua, 2)) {
            raise_absent(lua, forbidden_field(lua, -1));
        }
        if (type == LUA_TTABLE) {
            admit_metatable(lua, 2);
        }
        lua_settop(lua, 2);
    }
    lua_setmetatable(lua, 1);
    lua_settop(lua, 1);
    return 1;
}

int raw_set(lua_State* lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_checkany(lua, 3);
    if (push_contents(lua, 1)) {
        raise_frozen_key(lua, 2);
    }
    if (luaL_getmetafield(lua, 1, Sandbox::sealed_mark) != LUA_TNIL) {
        raise(lua, "rawset cannot change a vector or a component; assign to its fields");
    }
    const std::string_view key = lua_type(lua, 2) == LUA_TSTRING ? text_at(lua, 2) : "";
    if (key == "__gc" || key == "__mode") {
        raise_absent(lua, key);
    }
    lua_settop(lua, 3);
    lua_rawset(lua, 1);
    return 1;
}

} // namespace orrery::script
