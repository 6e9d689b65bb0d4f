/// The row of the component "character". <orrery/components/character.hpp> gives each field's
/// meaning, default and range.
#ifndef ORRERY_ABI_COMPONENTS_CHARACTER_H
#define ORRERY_ABI_COMPONENTS_CHARACTER_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

typedef struct orr_character {
    float walk[3];
    bool jump;
    bool on_ground;
    uint8_t padding[2];
    orr_entity ground;
    float ground_normal[3];
    float ground_velocity[3];
    float velocity[3];
    float acceleration;
    float air_control;
    float jump_speed;
    float steepest_slope;
    float step_height;
    float snap_distance;
    float mass;
    float strength;
} orr_character;

ORR_END_C
#endif
