/// The rows of the standard tables of joints. <orrery/components/joint.hpp> gives their defaults,
/// ranges and meanings.
#ifndef ORRERY_ABI_COMPONENTS_JOINT_H
#define ORRERY_ABI_COMPONENTS_JOINT_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

enum { ORR_JOINT_BALL = 0, ORR_JOINT_HINGE, ORR_JOINT_SLIDER, ORR_JOINT_DISTANCE, ORR_JOINT_FIXED };

#define ORR_NO_LIMIT 1e30F

typedef struct orr_joint_limits {
    float lower;
    float upper;
    float swing;
} orr_joint_limits;

typedef struct orr_joint_motor {
    float speed;
    float max_force;
} orr_joint_motor;

typedef struct orr_joint_spring {
    float frequency;
    float damping_ratio;
    float target;
} orr_joint_spring;

typedef struct orr_joint {
    uint32_t kind;
    bool collide;
    uint8_t padding[3];
    orr_entity body;
    orr_entity base;
    double anchor[3];
    double base_anchor[3];
    float axis[3];
    orr_joint_limits limits;
    orr_joint_motor motor;
    orr_joint_spring spring;
    uint8_t end_padding[4];
} orr_joint;

typedef struct orr_joint_state {
    float position;
    float speed;
    float swing;
    float motor_force;
    float force[3];
    float torque[3];
    bool slack;
    uint8_t padding[3];
} orr_joint_state;

ORR_END_C
#endif
