// The standard tables of entities, time and place. Those of the subsystems are in
// <orrery/components/>, and <orrery/abi/components.h> has the same rows for C.
#pragma once

#include <orrery/reflect.hpp>

#include <cstdint>

namespace orrery {

/// The world's time and seed. The scene's `seed` and `tick_rate` set them.
struct WorldClock {
    std::uint64_t tick = 0;        ///< How many steps have been made.
    std::uint64_t seed = 0;        ///< Where all random draws come from.
    std::uint32_t tick_rate = 120; ///< Ticks a second.
    Padding<4> padding;
};
ORRERY_REFLECT(WorldClock, "clock", ORR_TABLE_SINGLETON, ORR_TABLE_GUARDED, tick, seed,
               (tick_rate, .min = 1, .max = 10000), padding);

/// The row of each slot that is in use.
struct Occupant {
    std::uint32_t generation = 0;
};
ORRERY_REFLECT(Occupant, "entity", ORR_TABLE_COMPONENT, ORR_TABLE_GUARDED, generation);

/// The row of each slot that was in use and is free now.
struct FreeSlot {
    std::uint32_t next_generation = 0;
};
ORRERY_REFLECT(FreeSlot, "free_slot", ORR_TABLE_ROWS, ORR_TABLE_GUARDED, next_generation);

/// The events that one scope emitted into one table. Rows count from 0, oldest first; those of one
/// barrier are in order of `table`.
struct EventBatch {
    std::uint64_t table = 0;  ///< The XXH3 of the table's name.
    std::uint64_t author = 0; ///< Stands for the system that emitted them; zero if none did.
    std::uint64_t tick = 0;   ///< In which they were emitted.
    std::uint64_t count = 0;
};
ORRERY_REFLECT(EventBatch, "event_batch", ORR_TABLE_ROWS, ORR_TABLE_GUARDED, table, author, tick,
               count);

/// An event of a watched component.
struct Change {
    Entity entity;
    bool attached = false;
    Padding<3> padding;
};
ORRERY_STRUCT(Change, entity, attached, padding);

/// What scenes, paths and scripts call the entity.
struct Name {
    Text text; ///< Unique, with no `/`, and not like an id. Compared byte for byte.
};
ORRERY_REFLECT(Name, "name", ORR_TABLE_COMPONENT, 0, text);

/// Attach it to make a child, which moves with its parent and is despawned with it.
struct Parent {
    Entity entity;
};
ORRERY_REFLECT(Parent, "parent", ORR_TABLE_COMPONENT, ORR_TABLE_GUARDED, entity);

/// Where the entity is: relative to its parent, if it has one.
struct Transform {
    DVec3 position;
    Quat rotation;       ///< A scene may give `euler_degrees` in its place.
    Vec3 scale{1, 1, 1}; ///< It scales the collider too.
    Padding<4> padding;

    void translate(Vec3 offset) { position += widen(offset); }

    /// Turns around an axis of the parent's frame, which must have length one.
    void rotate(Vec3 axis, float radians) {
        rotation = normalize(Quat::around(axis, radians) * rotation);
    }
};
ORRERY_REFLECT(Transform, "transform", ORR_TABLE_COMPONENT, 0, position, rotation, scale, padding);

/// The transform of `child` in the frame that `parent` is relative to.
constexpr Transform compose(const Transform& parent, const Transform& child) {
    return {.position = parent.position + parent.rotation * (widen(parent.scale) * child.position),
            .rotation = parent.rotation * child.rotation,
            .scale = parent.scale * child.scale};
}

/// How the entity moves, in its parent's frame. A body's is that of its centre of mass.
struct Velocity {
    Vec3 linear;  ///< In metres a second.
    Vec3 angular; ///< The axis of the turn, times the radians a second.
};
ORRERY_REFLECT(Velocity, "velocity", ORR_TABLE_COMPONENT, 0, linear, angular);

} // namespace orrery
