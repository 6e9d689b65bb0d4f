/// The rows of the standard tables, which every engine has whichever subsystems it loads.
/// <orrery/components.hpp> gives their defaults and ranges, and docs/scenes.md their meaning.
#ifndef ORRERY_ABI_COMPONENTS_H
#define ORRERY_ABI_COMPONENTS_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

/// The singleton "clock".
typedef struct orr_clock {
    uint64_t tick;
    uint64_t seed;
    uint32_t tick_rate;
    uint32_t padding;
} orr_clock;

/// An event of a watched component.
typedef struct orr_change {
    orr_entity entity;
    bool attached;
    uint8_t padding[3];
} orr_change;

typedef struct orr_name {
    orr_blob text;
} orr_name;

typedef struct orr_parent {
    orr_entity entity;
} orr_parent;

/// Relative to the parent, if there is one.
typedef struct orr_transform {
    double position[3];
    float rotation[4];
    float scale[3];
    uint32_t padding;
} orr_transform;

typedef struct orr_velocity {
    float linear[3];
    float angular[3];
} orr_velocity;

enum { ORR_BODY_DYNAMIC = 0, ORR_BODY_KINEMATIC };

typedef struct orr_body {
    uint32_t kind;
    float linear_damping;
    float angular_damping;
} orr_body;

enum { ORR_SHAPE_SPHERE = 0, ORR_SHAPE_BOX };

typedef struct orr_collider {
    uint32_t shape;
    float radius;
    float half_extents[3];
    float density;
    float friction;
    float restitution;
} orr_collider;

/// The singleton "physics".
typedef struct orr_physics_settings {
    float gravity[3];
    uint32_t substeps;
    bool sleep;
    uint8_t padding[3];
} orr_physics_settings;

/// The component "model".
typedef struct orr_model_component {
    orr_blob file;
    float color[4];
} orr_model_component;

/// Looks along its transform's -Z, with +Y up.
typedef struct orr_camera {
    float field_of_view;
    float near_distance;
    float far_distance;
} orr_camera;

/// Sunlight along its transform's -Z.
typedef struct orr_light {
    float color[4];
    float intensity;
} orr_light;

ORR_END_C
#endif
