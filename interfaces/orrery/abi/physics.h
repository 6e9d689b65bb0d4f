/// Queries, pushes and hooks of the rigid-body subsystem. Bodies, colliders, joints and events are
/// standard tables, and need no call.
///
/// All the calls of one system see the colliders as they were at the first of them, or at its last
/// `refresh`. After that first call, the functions marked "any thread" may be used in a parallel
/// loop. Each call runs under the provider's declarations, so the caller declares no table for it.
///
/// Points and directions are in the world's frame.
#ifndef ORRERY_ABI_PHYSICS_H
#define ORRERY_ABI_PHYSICS_H

#include <orrery/abi/components.h>
#include <orrery/abi/components/physics.h>
#include <orrery/abi/lines.h>
#include <orrery/abi/system.h>

ORR_BEGIN_C

#define ORR_PHYSICS_ID "orrery.physics/1"

enum { ORR_FILTER_SENSORS = 1 };

/// Which colliders a query sees. All zeros means all but sensors.
typedef struct orr_collider_filter {
    uint32_t mask; ///< Only those whose layer shares a bit with it; zero for every layer.
    uint32_t flags;
    orr_entity ignore; ///< A collider, or a body with all its colliders.
} orr_collider_filter;

typedef struct orr_ray {
    double origin[3];
    float direction[3]; ///< Of any length but zero.
    float distance;
    orr_collider_filter filter;
} orr_ray;

/// A convex shape that is not in the world. Only the collider's shape, size and file count.
typedef struct orr_probe {
    orr_collider collider;
    orr_transform transform;
    float direction[3]; ///< Of a cast.
    float distance;     ///< How far a cast goes; how wide a gap `overlap` still reports.
    orr_collider_filter filter;
} orr_probe;

/// Hits are in order of distance; of two at one distance, the lower slot comes first.
typedef struct orr_hit {
    orr_entity collider; ///< No entity for a miss.
    orr_entity body;     ///< The body that the collider is part of; itself if there is none.
    double point[3];     ///< On the collider's surface.
    float normal[3];     ///< Out of that surface.
    float distance;      ///< How far a cast went; for `overlap`, the gap, negative if they overlap.
} orr_hit;

/// What a push does to a body. It is all zero, but for `centre`, unless the body is dynamic.
typedef struct orr_mass {
    double centre[3];
    float mass;
    float inertia[9];         ///< Around the centre, along the world's axes.
    float inverse_inertia[9]; ///< With the turns that `body.plane` forbids taken out.
    uint32_t padding;
} orr_mass;

/// A force or an impulse at a point, and a torque or an angular impulse.
typedef struct orr_push {
    double point[3];
    float linear[3];
    float angular[3];
} orr_push;

/// Two solid colliders that touch, or may within this tick, before the solver takes them. Against a
/// mesh or a height field a pair can have several.
typedef struct orr_contact {
    orr_entity own; ///< The one that has the hook's component.
    orr_entity other;
    double point[3];  ///< The deepest.
    float normal[3];  ///< From `own` to `other`.
    float separation; ///< Negative where they overlap.

    /// A hook may change the rest.
    float friction;
    float restitution;
    float surface_velocity[3]; ///< At which the surface of `own` slides, as a belt does.
    bool enabled;
    bool was_disabled; ///< In the last tick, by any hook. Changing it has no effect.
    uint8_t padding[2];
} orr_contact;

/// An awake dynamic body at the start of a substep.
typedef struct orr_substep_body {
    orr_entity entity;
    double centre[3];
    float rotation[4];
    orr_velocity velocity;
    float mass;

    /// Zero; a hook sets them for this substep.
    float force[3];
    float torque[3];
    uint32_t padding;
} orr_substep_body;

/// Code that physics calls in each step, on the simulation thread, for the entities that have a
/// component. Hooks run in order of name, and get their items in order of slot. They may read the
/// tables that they declare, and must not call this interface.
typedef struct orr_physics_hook {
    uint32_t struct_size;
    orr_table component;
    orr_str name;
    orr_access access;
    void* user;

    /// May be null. Gets each contact of an awake body, once for each of its two colliders that has
    /// the component.
    orr_status (*adjust_contact)(void* user, orr_contact* contact, orr_error* error);

    /// May be null. Gets the awake dynamic bodies that have the component, once for each substep.
    orr_status (*add_forces)(void* user, float seconds, orr_substep_body* bodies, uint32_t count,
                             orr_error* error);
} orr_physics_hook;

/// Takes triangles, in any number of calls: nine floats each, counter-clockwise from outside.
typedef struct orr_triangle_sink {
    void* user;
    void (*add)(void* user, const float* corners, uint32_t count);
} orr_triangle_sink;

enum { ORR_LINES_COLLIDERS = 1, ORR_LINES_CONTACTS = 2, ORR_LINES_JOINTS = 4 };

typedef struct orr_physics {
    uint32_t struct_size;
    uint32_t padding;
    void* instance;

    /// Looks at the tables again.
    orr_status (*refresh)(const struct orr_physics* self, orr_error* error);

    /// Any thread. Writes the first hit of each ray, and shares a long list among the job pool. A
    /// ray that starts inside a convex shape hits it at distance zero, with a normal against its
    /// direction.
    orr_status (*cast_rays)(const struct orr_physics* self, const orr_ray* rays, uint32_t count,
                            orr_hit* hits, orr_error* error);

    /// Any thread. Finds the first hit on every collider along the ray. Writes the nearest
    /// `capacity`, and gives how many there are.
    orr_status (*cast_ray_through)(const struct orr_physics* self, const orr_ray* ray,
                                   orr_hit* hits, uint32_t capacity, uint32_t* count,
                                   orr_error* error);

    /// Any thread. As `cast_rays`, for shapes that move without turning. A collider that the shape
    /// overlaps at the start is hit at distance zero, unless the shape is moving out of it.
    orr_status (*cast_shapes)(const struct orr_physics* self, const orr_probe* probes,
                              uint32_t count, orr_hit* hits, orr_error* error);

    /// Any thread. Finds the deepest point of every collider that the shape overlaps or is near.
    /// Writes the deepest `capacity`, and gives how many there are.
    orr_status (*overlap)(const struct orr_physics* self, const orr_probe* probe, orr_hit* hits,
                          uint32_t capacity, uint32_t* count, orr_error* error);

    /// Any thread. Here and below, `body` may also be one of a body's colliders, and the call fails
    /// if it is neither.
    orr_status (*read_mass)(const struct orr_physics* self, orr_entity body, orr_mass* mass,
                            orr_error* error);

    /// Any thread. Writes three floats: how fast the body carries a point.
    orr_status (*point_velocity)(const struct orr_physics* self, orr_entity body,
                                 const double* point, float* velocity, orr_error* error);

    /// In a phase that writes the world. Changes a dynamic body's velocity at once.
    orr_status (*apply_impulse)(const struct orr_physics* self, orr_entity body,
                                const orr_push* push, orr_error* error);

    /// In a phase that writes the world. Adds a force that acts throughout the next step.
    orr_status (*apply_force)(const struct orr_physics* self, orr_entity body, const orr_push* push,
                              orr_error* error);

    /// During `start` or between ticks. The descriptor is copied; its `user` must live until the
    /// hook is removed, which its module does when it stops. Fails if the name is taken.
    orr_status (*add_hook)(const struct orr_physics* self, const orr_physics_hook* hook,
                           orr_error* error);
    void (*remove_hook)(const struct orr_physics* self, orr_str name);

    /// Gives the lines that show the ORR_LINES in `kinds`.
    orr_status (*draw_lines)(const struct orr_physics* self, uint32_t kinds,
                             const orr_line_sink* sink, orr_error* error);

    /// Gives the surface of a hull, a mesh or a height field, in its own frame and at a scale of
    /// one.
    orr_status (*draw_shape)(const struct orr_physics* self, const orr_collider* collider,
                             const orr_triangle_sink* sink, orr_error* error);
} orr_physics;

ORR_END_C
#endif
