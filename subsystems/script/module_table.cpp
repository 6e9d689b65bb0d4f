#include "module_table.hpp"

#include <orrery/suggestion.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace orrery::script {
namespace {

/// What other engines call the functions of an entity's script.
constexpr std::array<std::pair<std::string_view, std::string_view>, 6> foreign_names{{
    {"init", "start"},
    {"ready", "start"},
    {"update", "tick"},
    {"fixed_update", "tick"},
    {"on_message", "on_event"},
    {"draw", "present"},
}};

bool is_meant_as(std::string_view name, std::string_view key, NearMiss kind) {
    if (kind == NearMiss::letter_case) {
        return std::ranges::equal(name, key, [](char a, char b) { return (a | ' ') == (b | ' '); });
    }
    if (std::ranges::count(foreign_names, std::pair(name, key)) != 0) {
        return true;
    }
    // The first letter is seldom mistyped, and keeps `kick` and `pick` apart from `tick`.
    return !name.empty() && (name[0] | ' ') == key[0] && suggest(name, {key}).starts_with("; did");
}

} // namespace

void check_keys(Runtime& runtime, int index, const std::string& label,
                const std::vector<std::string_view>& known) {
    if (!lua_istable(runtime.lua(), index)) {
        refuse(runtime.lua(), index, label, "a table");
    }
    runtime.each_entry(index, [&](int key, int /*value*/) {
        const std::string_view name = need_text(runtime.lua(), key, "a key of " + label);
        if (std::ranges::find(known, name) == known.end()) {
            throw Error(fmt::format("{} has no key \"{}\"{}", label, name, suggest(name, known)));
        }
    });
}

void check_near_misses(Runtime& runtime, int index, int type, const std::string& label,
                       std::span<const char* const> keys, NearMiss kind) {
    lua_State* lua = runtime.lua();
    lua_pushvalue(lua, index);
    const int contents = lua_gettop(lua);
    runtime.sandbox().unwrap(contents);
    for (const char* key : keys) {
        // Its other keys may have no order, so the first by name is the one that is reported.
        std::string_view found;
        const bool lacks_it = lua_getfield(lua, index, key) == LUA_TNIL;
        for (lua_pushnil(lua); lacks_it && lua_next(lua, contents) != 0; lua_pop(lua, 1)) {
            const std::string_view name = lua_type(lua, -2) == LUA_TSTRING ? text_at(lua, -2) : "";
            if (lua_type(lua, -1) == type && is_meant_as(name, key, kind)) {
                found = found.empty() ? name : std::min(found, name);
            }
        }
        if (!found.empty()) {
            throw Error(fmt::format("{} has \"{}\", which means nothing to Orrery; name it \"{}\", "
                                    "or make it a local",
                                    label, found, key));
        }
        lua_settop(lua, contents);
    }
    lua_pop(lua, 1);
}

std::vector<std::string> names_at(Runtime& runtime, int table, const char* key,
                                  const std::string& label) {
    lua_State* lua = runtime.lua();
    const std::string what = fmt::format("a name in the {} of {}", key, label);
    std::vector<std::string> names;
    if (lua_getfield(lua, table, key) == LUA_TTABLE) {
        runtime.each_entry(lua_gettop(lua), [&](int /*key*/, int value) {
            names.emplace_back(need_text(lua, value, what));
        });
    } else if (!lua_isnil(lua, -1)) {
        names.emplace_back(need_text(lua, -1, what));
    }
    lua_pop(lua, 1);
    return names;
}

std::string with_commas(const std::vector<std::string>& names) {
    std::string list;
    for (const std::string& name : names) {
        list += (list.empty() ? "" : ", ") + name;
    }
    return list;
}

} // namespace orrery::script
