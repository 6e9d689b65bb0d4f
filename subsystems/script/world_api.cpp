// Finding, making and looping over entities and rows; and the time.
#include "api.hpp"

#include "fields.hpp"

#include <fmt/core.h>

namespace orrery::script {
namespace {

int find(lua_State* lua) {
    const Runtime& runtime = Runtime::in_call(lua);
    const Entity entity = runtime.world().find(need_text(lua, 1, "a name"));
    push(lua, runtime.is_alive(entity) ? entity : Entity{});
    return 1;
}

/// A prefab's other entities are placed with it, so its place must be known before it is made.
Transform placement_in(Runtime& runtime, int components) {
    lua_State* lua = runtime.lua();
    Transform placement;
    if (lua_istable(lua, components) && push_raw_field(lua, components, "transform") != LUA_TNIL) {
        write_field(runtime, *runtime.catalogue().table("transform", ORR_TABLE_COMPONENT).row,
                    {.memory = reinterpret_cast<std::byte*>(&placement)}, lua_gettop(lua));
    }
    return placement;
}

Entity instantiate(Runtime& runtime, std::string_view file, const Transform& placement) {
    std::vector<Entity> entities;
    try {
        entities = runtime.services().scene_files.instantiate(file, placement);
    } catch (const Error& error) {
        runtime.sandbox().stop(error.what());
    }
    runtime.quota().count_entities(entities.size());
    runtime.settle();
    runtime.sandbox().charge(500 * std::ssize(entities));
    if (entities.empty()) {
        throw Error(fmt::format("{} has no entity", file));
    }
    return entities.front();
}

int spawn(lua_State* lua) {
    Runtime& runtime = Runtime::in_call(lua);
    runtime.need_tick("spawn");
    const bool has_prefab = lua_type(lua, 1) == LUA_TSTRING;
    const int components = has_prefab || lua_isnil(lua, 1) ? 2 : 1;
    lua_settop(lua, components);
    if (!lua_isnil(lua, components) && !lua_istable(lua, components)) {
        refuse(lua, components, "what is spawned", "a prefab's file or a table of components");
    }
    if (lua_istable(lua, components)) {
        runtime.sandbox().unwrap(components);
    }
    runtime.sandbox().charge(100);
    runtime.quota().count_entities(has_prefab ? 0 : 1);
    const Entity entity =
        has_prefab ? instantiate(runtime, text_at(lua, 1), placement_in(runtime, components))
                   : runtime.world().spawn();
    if (lua_istable(lua, components)) {
        set_members(runtime, entity, components);
    }
    push(lua, entity);
    return 1;
}

/// Pushes, as a string, the entities or the numbers of the rows that match.
template <class Item, class Make>
void push_matches(Runtime& runtime, orr_query query, const Make& make) {
    const orr_state& state = runtime.world().abi();
    std::vector<Item> items;
    for (orr_view view; state.next_view(&state, &query, &view);) {
        each_match(view, [&](std::size_t index) {
            items.push_back(make(view.first + static_cast<std::uint32_t>(index)));
        });
    }
    runtime.sandbox().charge(16 + std::ssize(items));
    lua_pushlstring(runtime.lua(), reinterpret_cast<const char*>(items.data()),
                    items.size() * sizeof(Item));
}

/// For a loop whose first two upvalues are its items and how many of them it has taken.
template <class Item> std::optional<Item> take_match(lua_State* lua) {
    const std::string_view items = text_at(lua, lua_upvalueindex(1));
    const lua_Integer taken = lua_tointeger(lua, lua_upvalueindex(2));
    if (taken * sizeof(Item) == items.size()) {
        return std::nullopt;
    }
    lua_pushinteger(lua, taken + 1);
    lua_replace(lua, lua_upvalueindex(2));
    return load<Item>(reinterpret_cast<const std::byte*>(items.data()) + taken * sizeof(Item));
}

/// Pushes a row of the table whose id is in an upvalue, and returns false if it has gone.
bool push_row(Runtime& runtime, int upvalue, std::uint32_t number) {
    Table& table = runtime.catalogue().table(
        static_cast<orr_table>(lua_tointeger(runtime.lua(), lua_upvalueindex(upvalue))));
    const std::uint32_t row = runtime.rows().open(table, number);
    if (row != Rows::absent) {
        push_live(runtime, *table.row, row, 0);
    }
    return row != Rows::absent;
}

int next_entity(lua_State* lua) {
    Runtime& runtime = Runtime::of(lua);
    while (const std::optional<Entity> entity = take_match<Entity>(lua)) {
        lua_settop(lua, 0);
        push(lua, *entity);
        bool matches = runtime.is_alive(*entity);
        for (int upvalue = 3; matches && !lua_isnone(lua, lua_upvalueindex(upvalue)); ++upvalue) {
            matches = push_row(runtime, upvalue, entity->slot);
        }
        if (matches) {
            return lua_gettop(lua);
        }
    }
    return 0;
}

int query(lua_State* lua) {
    Runtime& runtime = Runtime::in_call(lua);
    orr_query all{.term_count = static_cast<std::uint32_t>(lua_gettop(lua)), .end = ORR_MAX_ROWS};
    if (all.term_count < 1 || all.term_count > ORR_MAX_TERMS) {
        throw Error(fmt::format("a query names from 1 to {} components", +ORR_MAX_TERMS));
    }
    const std::span terms(all.terms, all.term_count);
    for (int argument = 1; orr_term & term : terms) {
        const Table& table = runtime.catalogue().component(argument++);
        runtime.rows().check_readable(table);
        term = {table.id, ORR_TERM_READ};
    }
    push_matches<Entity>(runtime, all,
                         [&](std::uint32_t slot) { return runtime.world().entity_at(slot); });
    lua_pushinteger(lua, 0);
    for (const orr_term& term : terms) {
        lua_pushinteger(lua, term.table);
    }
    lua_pushcclosure(lua, lua_function<next_entity>, 2 + static_cast<int>(terms.size()));
    return 1;
}

int next_row(lua_State* lua) {
    while (const std::optional<std::uint32_t> number = take_match<std::uint32_t>(lua)) {
        lua_pushinteger(lua, *number);
        if (push_row(Runtime::of(lua), 3, *number)) {
            return 2;
        }
        lua_pop(lua, 1);
    }
    return 0;
}

int rows(lua_State* lua) {
    Runtime& runtime = Runtime::in_call(lua);
    const std::string_view name = need_text(lua, 1, "a table's name");
    const std::vector<Table*>& events = runtime.catalogue().event_tables();
    const auto event = std::ranges::find(events, name, &Table::name);
    const Table& table =
        event != events.end() ? **event : runtime.catalogue().table(name, ORR_TABLE_ROWS);
    runtime.rows().check_readable(table);
    push_matches<std::uint32_t>(runtime, {{{table.id, ORR_TERM_READ}}, 1, 0, ORR_MAX_ROWS},
                                [](std::uint32_t number) { return number; });
    lua_pushinteger(lua, 0);
    lua_pushinteger(lua, table.id);
    lua_pushcclosure(lua, lua_function<next_row>, 3);
    return 1;
}

int set_row(lua_State* lua) {
    Runtime& runtime = Runtime::in_call(lua);
    const orr_state& state = runtime.world().abi();
    Table& table = runtime.catalogue().table(need_text(lua, 1, "a table's name"), ORR_TABLE_ROWS);
    const orr_run run{
        static_cast<std::uint32_t>(need_integer(lua, 2, "a row's number", 0, ORR_MAX_ROWS - 1)), 1};
    runtime.rows().check_settable(table);
    lua_settop(lua, 3);
    const std::uint32_t row = runtime.rows().open(table, run.first);
    if (lua_isnil(lua, 3) != (row == Rows::absent)) {
        // A row far from the others takes a page of its own.
        runtime.sandbox().charge(1000);
        if (row != Rows::absent) {
            runtime.variables().replaced(row, std::nullopt);
            call(state, &orr_state::erase_rows, table.id, run);
        } else {
            call(state, &orr_state::put_rows, table.id, run, nullptr);
        }
        runtime.rows().moved();
    }
    if (!lua_isnil(lua, 3)) {
        write_field(runtime, *table.row, {runtime.rows().open(table, run.first)}, 3);
    }
    return 0;
}

int copy(lua_State* lua) {
    lua_settop(lua, 1);
    Runtime::of(lua).push_deep_copy(1);
    return 1;
}

int tick(lua_State* lua) {
    lua_pushinteger(lua, static_cast<lua_Integer>(Runtime::in_call(lua).tick().number));
    return 1;
}

int time(lua_State* lua) {
    const WorldClock& clock = Runtime::in_call(lua).services().clock.get();
    lua_pushnumber(lua, static_cast<double>(clock.tick) / clock.tick_rate);
    return 1;
}

} // namespace

void add_world_api(lua_State* lua) {
    add_function<find>(lua, "find");
    add_function<spawn>(lua, "spawn");
    add_function<query>(lua, "query");
    add_function<rows>(lua, "rows");
    add_function<set_row>(lua, "set_row");
    add_function<copy>(lua, "copy");
    add_function<tick>(lua, "tick");
    add_function<time>(lua, "time");
    push(lua, Handle::of(Handle::Kind::world));
    lua_setfield(lua, -2, "world");
}

} // namespace orrery::script
