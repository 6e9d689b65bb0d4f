// What scripts can call. docs/guides/scripts.md describes it, and orrery.lua annotates it.
#pragma once

#include "runtime.hpp"

#include "script_sandbox/lua_function.hpp"

namespace orrery::script {

/// Gives handles their metatable.
void install_references(Runtime& runtime);

/// Adds what an entity has beside its components.
void install_entities(Runtime& runtime);

/// Adds `print` and `math.random`, and has the table library take arrays in components.
void install_library(Runtime& runtime);

/// Each adds to the table on top of the stack, and perhaps to an entity's methods.
void add_world_api(lua_State* lua);
void add_event_api(Runtime& runtime);
void add_physics_api(Runtime& runtime);
void add_player_api(lua_State* lua);

template <int (*Function)(lua_State*)> void add_function(lua_State* lua, const char* name) {
    lua_pushcfunction(lua, lua_function<Function>);
    lua_setfield(lua, -2, name);
}

template <int (*Function)(lua_State*)> void add_method(Runtime& runtime, const char* name) {
    lua_pushcfunction(runtime.lua(), lua_function<Function>);
    const int reference = luaL_ref(runtime.lua(), LUA_REGISTRYINDEX);
    runtime.add_entity_member(name, {.reference = reference});
}

/// The entity that a method was called on.
Entity need_self(lua_State* lua);

/// The same, but it must be alive.
Entity need_living_self(lua_State* lua);

/// `entity[key]`, and `entity[key] = value`.
void push_member(Runtime& runtime, Entity entity, int key);
void set_member(Runtime& runtime, Entity entity, int key, int value);

/// Sets each member that the table at `index` names.
void set_members(Runtime& runtime, Entity entity, int index);

/// "vec3(1, 2, 3)", for a name and numbers on the stack.
int parts_to_string(lua_State* lua);

/// `pairs`, for a reference or a mirror.
int loop_over_reference(lua_State* lua);

/// Joins the text of two values.
int join_texts(lua_State* lua);

} // namespace orrery::script
