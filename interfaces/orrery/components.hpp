// The standard tables, which every engine has whichever subsystems it loads.
// <orrery/abi/components.h> has the same rows for C.
#pragma once

#include <orrery/reflect.hpp>

#include <array>
#include <cstdint>

namespace orrery {

struct WorldClock {
    std::uint64_t tick = 0;
    std::uint64_t seed = 0;
    std::uint32_t tick_rate = 120;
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
    std::uint64_t table = 0; ///< The XXH3 of the table's name.
    std::uint64_t author = 0;
    std::uint64_t tick = 0;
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

struct Name {
    Text text;
};
ORRERY_REFLECT(Name, "name", ORR_TABLE_COMPONENT, 0, text);

/// Attach it to make a child, which moves with its parent and is despawned with it.
struct Parent {
    Entity entity;
};
ORRERY_REFLECT(Parent, "parent", ORR_TABLE_COMPONENT, ORR_TABLE_GUARDED, entity);

/// Relative to the parent, if there is one.
struct Transform {
    DVec3 position;
    Quat rotation;
    Vec3 scale{1, 1, 1};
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

struct Velocity {
    Vec3 linear;
    Vec3 angular;
};
ORRERY_REFLECT(Velocity, "velocity", ORR_TABLE_COMPONENT, 0, linear, angular);

enum class BodyKind : std::uint32_t { dynamic, kinematic };
ORRERY_ENUM(BodyKind, dynamic, kinematic);

struct Body {
    BodyKind kind = BodyKind::dynamic;
    float linear_damping = 0;
    float angular_damping = 0;
};
ORRERY_REFLECT(Body, "body", ORR_TABLE_COMPONENT, 0, kind, (linear_damping, .min = 0),
               (angular_damping, .min = 0));

enum class Shape : std::uint32_t { sphere, box };
ORRERY_ENUM(Shape, sphere, box);

/// Without a body it is static.
struct Collider {
    Shape shape = Shape::sphere;
    float radius = 0.5F;
    Vec3 half_extents{0.5F, 0.5F, 0.5F};
    float density = 1000;
    float friction = 0.5F;
    float restitution = 0;
};
ORRERY_REFLECT(Collider, "collider", ORR_TABLE_COMPONENT, 0, shape, (radius, .above = 0),
               (half_extents, .above = 0), (density, .above = 0), (friction, .min = 0),
               (restitution, .min = 0, .max = 1));

struct PhysicsSettings {
    Vec3 gravity{0, -9.81F, 0};
    std::uint32_t substeps = 4;
    bool sleep = true;
    Padding<3> padding;
};
ORRERY_REFLECT(PhysicsSettings, "physics", ORR_TABLE_SINGLETON, 0, gravity,
               (substeps, .min = 1, .max = 64), sleep, padding);

/// With no file, the collider's shape is drawn.
struct Model {
    ResourceName file;
    Color color;
};
ORRERY_REFLECT(Model, "model", ORR_TABLE_COMPONENT, 0, file, (color, .min = 0));

/// Looks along its transform's -Z, with +Y up.
struct Camera {
    float field_of_view = 0.9F; ///< Vertical.
    float near_distance = 0.1F;
    float far_distance = 1000;
};
ORRERY_REFLECT(Camera, "camera", ORR_TABLE_COMPONENT, 0, (field_of_view, .above = 0, .max = 3),
               (near_distance, .above = 0), (far_distance, .above = 0));

/// Sunlight along its transform's -Z.
struct Light {
    Color color;
    float intensity = 1;
};
ORRERY_REFLECT(Light, "light", ORR_TABLE_COMPONENT, 0, (color, .min = 0), (intensity, .min = 0));

inline constexpr std::array standard_tables{
    &schema_of<WorldClock>, &schema_of<Occupant>, &schema_of<FreeSlot>,
    &schema_of<EventBatch>, &schema_of<Name>,     &schema_of<Parent>,
    &schema_of<Transform>,  &schema_of<Velocity>, &schema_of<Body>,
    &schema_of<Collider>,   &schema_of<Model>,    &schema_of<PhysicsSettings>,
    &schema_of<Camera>,     &schema_of<Light>};

} // namespace orrery
