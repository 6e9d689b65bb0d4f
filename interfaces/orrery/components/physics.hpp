// The standard tables of rigid bodies. <orrery/abi/components/physics.h> has them for C, and
// docs/guides/physics.md says what they do.
#pragma once

#include <orrery/reflect.hpp>

#include <cstdint>

namespace orrery {

enum class BodyKind : std::uint32_t { dynamic, kinematic };
ORRERY_ENUM(BodyKind, dynamic, kinematic);

/// The plane of the world in which a body moves and turns.
enum class Plane : std::uint32_t { none, xy, xz };
ORRERY_ENUM(Plane, none, xy, xz);

/// A rigid body, made of the colliders on its entity and on that one's descendants.
struct Body {
    BodyKind kind = BodyKind::dynamic; ///< A kinematic one moves by its `velocity` alone.
    Plane plane = Plane::none;         ///< It moves and turns only in this plane of the world.
    float mass = 0;                    ///< Zero takes it from the colliders' shapes and densities.
    float gravity_scale = 1;           ///< Multiplies `physics.gravity`.

    /// A rate: speed falls by a factor of e in `1 / damping` seconds.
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

/// A shape that things touch. It is part of the nearest body among its entity and that one's
/// ancestors. With none, it is static.
struct Collider {
    Shape shape = Shape::sphere;
    float radius = 0.5F; ///< Of a sphere or a capsule.

    /// Of a box. A height field spans x and z, and its heights are multiplied by y.
    Vec3 half_extents{0.5F, 0.5F, 0.5F};

    float half_height = 0.5F; ///< From a capsule's centre, along Y, to the centre of a cap.
    ResourceName file;        ///< A model for a hull or a mesh; a height field.
    float density = 1000;     ///< In kilograms a cubic metre.
    float friction = 0.5F;    ///< A pair has the geometric mean of the two.
    float restitution = 0;    ///< How well it bounces. A pair has the larger of the two.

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
    Vec3 linear;          ///< Acts until it is changed, and keeps the body awake.
    Vec3 torque;          ///< Likewise.
    Vec3 impulse;         ///< Acts in the next step, which clears it.
    Vec3 angular_impulse; ///< Likewise.
};
ORRERY_REFLECT(Force, "force", ORR_TABLE_COMPONENT, 0, linear, torque, impulse, angular_impulse);

/// What holds for all bodies.
struct PhysicsSettings {
    Vec3 gravity{0, -9.81F, 0}; ///< Changing it wakes every body.
    std::uint32_t substeps = 4; ///< Doubling it makes contacts and joints four times as stiff.
    bool sleep = true;          ///< Whether bodies at rest fall asleep.
    Padding<3> padding;

    /// What is farther from the origin on any axis is disabled, with one warning, until it is moved
    /// back.
    Vec3 bounds{1e6F, 1e6F, 1e6F};

    float hit_speed = 1; ///< A slower impact makes no "hit" event.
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
    Entity a;          ///< A collider.
    Entity b;          ///< The other.
    Entity body_a;     ///< The body that `a` is part of; `a` itself if there is none.
    Entity body_b;     ///< Likewise for `b`.
    DVec3 point;       ///< In the world.
    Vec3 normal;       ///< From `a` to `b`.
    float impulse = 0; ///< Along the normal, over the whole tick.
    float speed = 0;   ///< At which they were closing.
    Padding<4> end_padding;
};
ORRERY_REFLECT(ContactEvent, "contact", ORR_TABLE_EVENT, 0, kind, sensor, padding, a, b, body_a,
               body_b, point, normal, impulse, speed, end_padding);

} // namespace orrery
