// An entity's components, its name and parent, its variables, and its place in the hierarchy.
#include "api.hpp"

#include "fields.hpp"

#include <orrery/value_rules.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace orrery::script {
namespace {

const Runtime::EntityMember* find_member(Runtime& runtime, int key) {
    const std::vector<Runtime::EntityMember>& members = runtime.entity_members();
    const auto found =
        std::ranges::find(members, lua_topointer(runtime.lua(), key), &Runtime::EntityMember::key);
    return found != members.end() ? &*found : nullptr;
}

template <class T> Table& table_of(Runtime& runtime) {
    return runtime.catalogue().table(view(schema_of<T>.name), ORR_TABLE_COMPONENT);
}

template <class T> Write<T> typed(Runtime& runtime) {
    return {runtime.world(), table_of<T>(runtime).id};
}

void check_alive(Runtime& runtime, Entity entity) {
    if (!runtime.world().alive(entity)) {
        throw Error(fmt::format("entity {} is dead; check its `alive` first", to_string(entity)));
    }
}

void push_name(Runtime& runtime, Entity entity) {
    const Name* name = typed<Name>(runtime).find(entity);
    name != nullptr ? push(runtime.lua(), runtime.world().text(name->text))
                    : lua_pushnil(runtime.lua());
}

void set_name(Runtime& runtime, Entity entity, int value) {
    runtime.need_tick("name an entity");
    if (lua_toboolean(runtime.lua(), value) == 0) {
        typed<Name>(runtime).detach(entity);
    } else {
        const std::string_view name = need_text(runtime.lua(), value, "a name");
        if (!is_entity_name(name)) {
            throw Error(fmt::format("{} cannot be a name: {}", describe(runtime.lua(), value),
                                    entity_name_rule));
        }
        const Entity holder = runtime.world().find(name);
        if (holder && holder != entity) {
            if (!runtime.is_despawned(holder)) {
                throw Error(
                    fmt::format("entity {} is already named \"{}\"", to_string(holder), name));
            }
            typed<Name>(runtime).detach(holder);
        }
        typed<Name>(runtime).attach(entity, {runtime.keep(name)});
    }
    runtime.settle();
}

Entity parent_of(Runtime& runtime, Entity entity) {
    const Parent* parent = typed<Parent>(runtime).find(entity);
    return parent != nullptr ? parent->entity : Entity{};
}

void push_parent(Runtime& runtime, Entity entity) {
    push(runtime.lua(), parent_of(runtime, entity));
}

void set_parent(Runtime& runtime, Entity entity, int value) {
    runtime.need_tick("give an entity a parent");
    const Entity parent = lua_toboolean(runtime.lua(), value) != 0
                              ? need_entity(runtime.lua(), value, "a parent")
                              : Entity{};
    for (Entity ancestor = parent; ancestor; ancestor = parent_of(runtime, ancestor)) {
        check_alive(runtime, ancestor);
        runtime.sandbox().charge(16);
        if (ancestor == entity) {
            throw Error("an entity cannot be its own ancestor");
        }
    }
    typed<Parent>(runtime).attach(entity, {parent});
    runtime.settle();
}

void push_alive(Runtime& runtime, Entity entity) {
    lua_pushboolean(runtime.lua(), static_cast<int>(runtime.is_alive(entity)));
}

std::uint32_t open_script(Runtime& runtime, Entity entity) {
    return runtime.world().alive(entity)
               ? runtime.rows().open(runtime.catalogue().table(runtime.services().scripts.table()),
                                     entity.slot)
               : Rows::absent;
}

void push_vars(Runtime& runtime, Entity entity) {
    const std::uint32_t row = open_script(runtime, entity);
    row != Rows::absent
        ? push(runtime.lua(), runtime.variables().open(row, offsetof(Scripted, vars)))
        : lua_pushnil(runtime.lua());
}

void set_vars(Runtime& runtime, Entity entity, int value) {
    const std::uint32_t row = open_script(runtime, entity);
    if (row == Rows::absent) {
        throw Error(fmt::format("{} has no script, and so no vars", runtime.world().label(entity)));
    }
    const std::vector<Place::Member>& fields = runtime.rows()[row].table->row->members;
    const auto vars = std::ranges::find(fields, "vars", &Place::Member::name);
    write_field(runtime, *vars->place, {.row = row, .offset = vars->offset}, value);
}

void push_locals(Runtime& runtime, Entity entity) {
    runtime.need_presentation("use locals");
    check_alive(runtime, entity);
    const Write<LocalScript>& locals = runtime.services().local_scripts;
    if (const LocalScript* row = locals.find(entity); row == nullptr || row->owner != entity) {
        locals.attach(entity, {.owner = entity});
        runtime.settle();
    }
    push(runtime.lua(),
         runtime.variables().open(
             runtime.rows().open(runtime.catalogue().table(locals.table()), entity.slot),
             offsetof(LocalScript, vars)));
}

int despawn(lua_State* lua) {
    Runtime::of(lua).need_tick("despawn");
    Runtime::of(lua).despawn(need_self(lua));
    return 0;
}

int children(lua_State* lua) {
    Runtime& runtime = Runtime::of(lua);
    const std::vector<Entity> all = runtime.world().children(need_self(lua));
    runtime.sandbox().charge(16 + std::ssize(all));
    lua_newtable(lua);
    lua_Integer count = 0;
    for (const Entity child : all) {
        if (!runtime.is_despawned(child)) {
            push(lua, child);
            lua_rawseti(lua, -2, ++count);
        }
    }
    return 1;
}

int world_position(lua_State* lua) {
    Runtime& runtime = Runtime::of(lua);
    runtime.push_vector(runtime.world().world_transform(need_living_self(lua)).position);
    return 1;
}

int world_rotation(lua_State* lua) {
    Runtime& runtime = Runtime::of(lua);
    runtime.push_rotation(runtime.world().world_transform(need_living_self(lua)).rotation);
    return 1;
}

int play_clip(lua_State* lua) {
    Runtime& runtime = Runtime::of(lua);
    const Entity entity = need_living_self(lua);
    need_text(lua, 2, "a clip's name");
    lua_settop(lua, 3);
    push(lua, "animator");
    lua_createtable(lua, 0, 1);
    lua_pushvalue(lua, 2);
    lua_setfield(lua, -2, "clip");
    set_member(runtime, entity, 4, 5);
    if (!lua_isnil(lua, 3)) {
        set_member(runtime, entity, 4, 3);
    }
    return 0;
}

void set_component(Runtime& runtime, Entity entity, Table& table, int value) {
    const orr_state& state = runtime.world().abi();
    const orr_entity target = to_abi(entity);
    runtime.rows().check_settable(table);
    std::uint32_t row = runtime.rows().open(table, entity.slot);
    const bool detaches = lua_toboolean(runtime.lua(), value) == 0;
    if (detaches != (row == Rows::absent)) {
        if (detaches) {
            runtime.variables().replaced(row, std::nullopt);
        }
        detaches ? state.detach(&state, table.id, target)
                 : state.attach(&state, table.id, &target, 1, nullptr, 0);
        runtime.sandbox().charge(64);
        runtime.settle();
        row = runtime.rows().open(table, entity.slot);
    }
    if (!lua_isboolean(runtime.lua(), value) && !detaches) {
        write_field(runtime, *table.row, {row}, value);
    }
}

} // namespace

Entity need_self(lua_State* lua) {
    if (!is_entity(lua, 1)) {
        throw Error("an entity's method is called with a colon, as in self:despawn()");
    }
    return Handle::at(lua, 1).entity();
}

Entity need_living_self(lua_State* lua) {
    const Entity entity = need_self(lua);
    check_alive(Runtime::of(lua), entity);
    return entity;
}

void push_member(Runtime& runtime, Entity entity, int key) {
    Table* table = runtime.catalogue().recent_component(key);
    if (table == nullptr) {
        if (const Runtime::EntityMember* member = find_member(runtime, key)) {
            member->push != nullptr ? member->push(runtime, entity)
                                    : static_cast<void>(lua_rawgeti(
                                          runtime.lua(), LUA_REGISTRYINDEX, member->reference));
            return;
        }
        table = &runtime.catalogue().component(key);
    }
    const std::uint32_t row =
        runtime.world().alive(entity) ? runtime.rows().open(*table, entity.slot) : Rows::absent;
    row != Rows::absent ? push(runtime.lua(), Handle::of(Handle::Kind::place, row, table->row->id))
                        : lua_pushnil(runtime.lua());
}

void set_member(Runtime& runtime, Entity entity, int key, int value) {
    check_alive(runtime, entity);
    const Runtime::EntityMember* member = find_member(runtime, key);
    if (member == nullptr) {
        set_component(runtime, entity, runtime.catalogue().component(key), value);
    } else if (member->set != nullptr) {
        member->set(runtime, entity, value);
    } else {
        throw Error(fmt::format("an entity's {} cannot be set", text_at(runtime.lua(), key)));
    }
}

void set_members(Runtime& runtime, Entity entity, int index) {
    runtime.each_entry(index, [&](int key, int value) { set_member(runtime, entity, key, value); });
}

void install_entities(Runtime& runtime) {
    runtime.add_entity_member("vars", {.push = push_vars, .set = set_vars});
    runtime.add_entity_member("locals", {.push = push_locals});
    runtime.add_entity_member("alive", {.push = push_alive});
    runtime.add_entity_member("name", {.push = push_name, .set = set_name});
    runtime.add_entity_member("parent", {.push = push_parent, .set = set_parent});
    add_method<despawn>(runtime, "despawn");
    add_method<children>(runtime, "children");
    add_method<world_position>(runtime, "world_position");
    add_method<world_rotation>(runtime, "world_rotation");
    add_method<play_clip>(runtime, "play_clip");
}

} // namespace orrery::script
