// Rays, shapes and pushes.
#include "api.hpp"

#include "fields.hpp"

#include <orrery/components/physics.hpp>

#include <fmt/core.h>

namespace orrery::script {
namespace {

/// What a script gives as a filter.
struct Filter {
    Entity ignore;
    std::uint32_t mask = 0;
    bool sensors = false;
    Padding<3> padding;
};
ORRERY_STRUCT(Filter, ignore, mask, sensors, padding);

Physics need_physics(Runtime& runtime) {
    if (runtime.services().physics == nullptr) {
        throw Error("the scene has no physics subsystem");
    }
    runtime.sandbox().charge(200);
    return Physics(*runtime.services().physics);
}

/// Its defaults, with the fields that the argument names.
template <class T> T from_argument(Runtime& runtime, int index, std::string_view label) {
    T value;
    if (!lua_isnoneornil(runtime.lua(), index)) {
        write_field(runtime, runtime.catalogue().describe(*schema_of<T>.layout, label),
                    {.memory = reinterpret_cast<std::byte*>(&value)}, index);
    }
    return value;
}

ColliderFilter need_filter(Runtime& runtime, int index) {
    const auto filter = from_argument<Filter>(runtime, index, "filter");
    return {filter.mask, filter.sensors ? std::uint32_t{ORR_FILTER_SENSORS} : 0, filter.ignore};
}

float need_distance(lua_State* lua, int index) {
    const bool is_endless =
        lua_isnoneornil(lua, index) ||
        (lua_type(lua, index) == LUA_TNUMBER && lua_tonumber(lua, index) >= Ray{}.distance);
    return is_endless ? Ray{}.distance : static_cast<float>(need_number(lua, index, "a distance"));
}

/// A position, or the fields of a transform.
Transform need_placement(Runtime& runtime, int index, std::string_view what) {
    lua_State* lua = runtime.lua();
    runtime.push_copy(index);
    bool is_transform = false;
    if (lua_istable(lua, -1) && !runtime.is_vector(-1)) {
        runtime.sandbox().unwrap(lua_gettop(lua));
        is_transform = push_raw_field(lua, -1, "position") != LUA_TNIL;
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    return is_transform ? from_argument<Transform>(runtime, index, "transform")
                        : Transform{.position = runtime.need_vector(index, what)};
}

void push_hit(Runtime& runtime, const Hit& hit) {
    lua_State* lua = runtime.lua();
    if (!hit) {
        lua_pushnil(lua);
        return;
    }
    lua_createtable(lua, 0, 5);
    push(lua, hit.body);
    lua_setfield(lua, -2, "entity");
    push(lua, hit.collider);
    lua_setfield(lua, -2, "collider");
    runtime.push_vector(hit.point);
    lua_setfield(lua, -2, "point");
    runtime.push_vector(widen(hit.normal));
    lua_setfield(lua, -2, "normal");
    lua_pushnumber(lua, hit.distance);
    lua_setfield(lua, -2, "distance");
}

int cast_ray(lua_State* lua) {
    Runtime& runtime = Runtime::in_call(lua);
    const Ray ray{runtime.need_vector(1, "the origin"),
                  narrow(runtime.need_vector(2, "the direction")), need_distance(lua, 3),
                  need_filter(runtime, 4)};
    push_hit(runtime, need_physics(runtime).cast(ray));
    return 1;
}

int cast_shape(lua_State* lua) {
    Runtime& runtime = Runtime::in_call(lua);
    const Probe probe{from_argument<Collider>(runtime, 1, "collider"),
                      need_placement(runtime, 2, "the origin"),
                      narrow(runtime.need_vector(3, "the direction")), need_distance(lua, 4),
                      need_filter(runtime, 5)};
    push_hit(runtime, need_physics(runtime).cast(probe));
    return 1;
}

int overlap(lua_State* lua) {
    Runtime& runtime = Runtime::in_call(lua);
    const Probe probe{.collider = from_argument<Collider>(runtime, 1, "collider"),
                      .transform = need_placement(runtime, 2, "the position"),
                      .filter = need_filter(runtime, 3)};
    const std::vector<Hit> hits = need_physics(runtime).overlap(probe);
    runtime.sandbox().charge(100 * std::ssize(hits));
    lua_newtable(lua);
    for (lua_Integer count = 0; const Hit& hit : hits) {
        push_hit(runtime, hit);
        lua_rawseti(lua, -2, ++count);
    }
    return 1;
}

template <void (Physics::*Apply)(Entity, const Push&) const> int apply(lua_State* lua) {
    Runtime& runtime = Runtime::of(lua);
    runtime.need_tick("push a body");
    const Entity body = need_living_self(lua);
    const Physics physics = need_physics(runtime);
    // The body may have been spawned or changed since the last query.
    if (runtime.take_has_settled()) {
        physics.refresh();
    }
    const Push push{lua_isnoneornil(lua, 3) ? physics.mass(body).centre
                                            : runtime.need_vector(3, "the point"),
                    narrow(runtime.need_vector(2, "the push"))};
    (physics.*Apply)(body, push);
    return 0;
}

} // namespace

void add_physics_api(Runtime& runtime) {
    add_function<cast_ray>(runtime.lua(), "cast_ray");
    add_function<cast_shape>(runtime.lua(), "cast_shape");
    add_function<overlap>(runtime.lua(), "overlap");
    add_method<apply<&Physics::apply_impulse>>(runtime, "apply_impulse");
    add_method<apply<&Physics::apply_force>>(runtime, "apply_force");
}

} // namespace orrery::script
