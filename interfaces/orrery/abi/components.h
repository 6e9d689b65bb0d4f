/// The rows of the standard tables of entities, time and place. Those of the subsystems are in
/// <orrery/abi/components/>. Every engine has them all, whichever subsystems it loads.
/// <orrery/components.hpp> gives their defaults, ranges and meaning.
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

ORR_END_C
#endif
