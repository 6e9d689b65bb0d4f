/// The rows of the standard tables of rigid bodies. <orrery/components/physics.hpp> gives their
/// defaults, ranges and meanings.
#ifndef ORRERY_ABI_COMPONENTS_PHYSICS_H
#define ORRERY_ABI_COMPONENTS_PHYSICS_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

enum { ORR_BODY_DYNAMIC = 0, ORR_BODY_KINEMATIC };
enum { ORR_PLANE_NONE = 0, ORR_PLANE_XY, ORR_PLANE_XZ };

typedef struct orr_body {
    uint32_t kind;
    uint32_t plane;
    float mass;
    float gravity_scale;
    float linear_damping;
    float angular_damping;
    bool bullet;
    uint8_t padding[3];
} orr_body;

enum {
    ORR_SHAPE_SPHERE = 0,
    ORR_SHAPE_BOX,
    ORR_SHAPE_CAPSULE,
    ORR_SHAPE_HULL,
    ORR_SHAPE_MESH,
    ORR_SHAPE_HEIGHTFIELD
};

typedef struct orr_collider {
    uint32_t shape;
    float radius;
    float half_extents[3];
    float half_height;
    orr_blob file;
    float density;
    float friction;
    float restitution;
    uint32_t layer;
    uint32_t mask;
    bool sensor;
    uint8_t padding[3];
} orr_collider;

typedef struct orr_force {
    float linear[3];
    float torque[3];
    float impulse[3];
    float angular_impulse[3];
} orr_force;

/// The singleton "physics".
typedef struct orr_physics_settings {
    float gravity[3];
    uint32_t substeps;
    bool sleep;
    uint8_t padding[3];
    float bounds[3];
    float hit_speed;
} orr_physics_settings;

enum { ORR_CONTACT_BEGIN = 0, ORR_CONTACT_END, ORR_CONTACT_HIT };

/// The event "contact".
typedef struct orr_contact_event {
    uint32_t kind;
    bool sensor;
    uint8_t padding[3];
    orr_entity a;
    orr_entity b;
    orr_entity body_a;
    orr_entity body_b;
    double point[3];
    float normal[3];
    float impulse;
    float speed;
    uint8_t end_padding[4];
} orr_contact_event;

ORR_END_C
#endif
