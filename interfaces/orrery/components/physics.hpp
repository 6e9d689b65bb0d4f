// The standard tables of rigid bodies. <orrery/abi/components/physics.h> has them for C, and
// docs/physics.md says what they do.
#pragma once

#include <orrery/reflect.hpp>

#include <cstdint>

namespace orrery {

enum class BodyKind : std::uint32_t { dynamic, kinematic };
ORRERY_ENUM(BodyKind, dynamic, kinematic);

/// The plane of the world in which a body moves and turns.
enum class Plane : std::uint32_t { none, xy, xz };
ORRERY_ENUM(Plane, none, xy, xz);

struct Body {
    BodyKind kind = BodyKind::dynamic;
    Plane plane = Plane::none;
    float mass = 0; ///< Zero takes it from the colliders' shapes and densities.
    float gravity_scale = 1;
    float linear_damping = 0;
    float angular_damping = 0;
    bool bullet = false; ///< It is swept against moving colliders too, not only static ones.
    Padding<3> padding;
};
ORRERY_REFLECT(Body, "body", ORR_TABLE_COMPONENT, 0, kind, plane, (mass, .min = 0), gravity_scale,
               (linear_damping, .min = 0), (angular_damping, .min = 0), bullet, padding);

enum class Shape : std::uint32_t { sphere, box, capsule, hull, mesh, heightfield };
ORRERY_ENUM(Shape, sphere, box, capsule, hull, mesh, heightfield);

inline constexpr std::uint32_t all_layers = UINT32_MAX;

/// It is part of the nearest body among its entity and that one's ancestors. With none, it is
/// static.
struct Collider {
    Shape shape = Shape::sphere;
    float radius = 0.5F; ///< Of a sphere or a capsule.

    /// Of a box. A height field spans x and z, and its heights are multiplied by y.
    Vec3 half_extents{0.5F, 0.5F, 0.5F};

    float half_height = 0.5F; ///< From a capsule's centre, along Y, to the centre of a cap.
    ResourceName file;        ///< A model for a hull or a mesh; a height field.
    float density = 1000;
    float friction = 0.5F;
    float restitution = 0;

    /// Sets of bits. Two colliders meet if each one's layer shares a bit with the other's mask.
    std::uint32_t layer = 1;
    std::uint32_t mask = all_layers;

    bool sensor = false; ///< It reports what overlaps it, and stops nothing.
    Padding<3> padding;
};
ORRERY_REFLECT(Collider, "collider", ORR_TABLE_COMPONENT, 0, shape, (radius, .above = 0),
               (half_extents, .above = 0), (half_height, .above = 0), file, (density, .above = 0),
               (friction, .min = 0), (restitution, .min = 0, .max = 1), layer, mask, sensor,
               padding);

/// Acts on a dynamic body's centre of mass, along the world's axes.
struct Force {
    Vec3 linear; ///< This and `torque` act until they are changed.
    Vec3 torque;
    Vec3 impulse; ///< This and `angular_impulse` act in the next step, which clears them.
    Vec3 angular_impulse;
};
ORRERY_REFLECT(Force, "force", ORR_TABLE_COMPONENT, 0, linear, torque, impulse, angular_impulse);

struct PhysicsSettings {
    Vec3 gravity{0, -9.81F, 0};
    std::uint32_t substeps = 4;
    bool sleep = true;
    Padding<3> padding;
    Vec3 bounds{1e6F, 1e6F, 1e6F}; ///< A body farther from the origin on any axis is disabled.
    float hit_speed = 1;           ///< A slower impact makes no "hit" event.
};
ORRERY_REFLECT(PhysicsSettings, "physics", ORR_TABLE_SINGLETON, 0, gravity,
               (substeps, .min = 1, .max = 64), sleep, padding, (bounds, .above = 0, .max = 1e12),
               (hit_speed, .min = 0));

enum class ContactKind : std::uint32_t { begin, end, hit };
ORRERY_ENUM(ContactKind, begin, end, hit);

/// Two colliders began to touch, ceased to, or struck each other. An "end" has no point, normal,
/// impulse or speed, and its entities may be dead.
struct ContactEvent {
    ContactKind kind = ContactKind::begin;
    bool sensor = false; ///< `a` is a sensor, and `b` entered or left it.
    Padding<3> padding;
    Entity a;
    Entity b;
    Entity body_a; ///< The body that `a` is part of; `a` itself if there is none.
    Entity body_b;
    DVec3 point;
    Vec3 normal;       ///< From `a` to `b`.
    float impulse = 0; ///< Along the normal, over the whole tick.
    float speed = 0;   ///< At which they were closing.
    Padding<4> end_padding;
};
ORRERY_REFLECT(ContactEvent, "contact", ORR_TABLE_EVENT, 0, kind, sensor, padding, a, b, body_a,
               body_b, point, normal, impulse, speed, end_padding);

} // namespace orrery
