// The standard tables of joints. <orrery/abi/components/joint.h> has them for C, and docs/joints.md
// says what they do.
#pragma once

#include <orrery/reflect.hpp>

#include <cstdint>

namespace orrery {

enum class JointKind : std::uint32_t { ball, hinge, slider, distance, fixed };
ORRERY_ENUM(JointKind, ball, hinge, slider, distance, fixed);

/// A limit this far from zero is none.
inline constexpr float no_limit = 1e30F;

struct JointLimits {
    float lower = -no_limit; ///< This and `upper` bound `JointState::position`.
    float upper = no_limit;
    float swing = no_limit; ///< How far a ball's axis may lean, in radians.
};
ORRERY_STRUCT(JointLimits, lower, upper, (swing, .min = 0));

/// At no speed it is friction, which is all that it is to a ball.
struct JointMotor {
    float speed = 0;
    float max_force = 0; ///< A torque for a hinge or a ball. Zero turns the motor off.
};
ORRERY_STRUCT(JointMotor, speed, (max_force, .min = 0));

/// Of a hinge, a slider or a distance joint.
struct JointSpring {
    float frequency = 0; ///< In hertz. Zero turns the spring off.
    float damping_ratio = 0;
    float target = 0; ///< The position at rest. For a distance joint, zero is its first length.
};
ORRERY_STRUCT(JointSpring, (frequency, .min = 0), (damping_ratio, .min = 0), target);

/// Holds `body` to `base` as they are when it is made, or when its kind, ends, anchors or axis
/// change. Each end is a body or a collider; one that is left out is the world.
struct Joint {
    JointKind kind = JointKind::ball;
    bool collide = false; ///< The two bodies still collide with each other.
    Padding<3> padding;
    Entity body;
    Entity base;
    DVec3 anchor;       ///< In the frame of `body`, as `axis` is.
    DVec3 base_anchor;  ///< The other end of a distance joint, in the frame of `base`.
    Vec3 axis{0, 1, 0}; ///< Of a hinge, of a slider's travel, or of a ball's twist and cone.
    JointLimits limits;
    JointMotor motor;
    JointSpring spring;
    Padding<4> end_padding;
};
ORRERY_REFLECT(Joint, "joint", ORR_TABLE_COMPONENT, 0, kind, collide, padding, body, base, anchor,
               base_anchor, axis, limits, motor, spring, end_padding);

/// Physics puts it beside each `Joint`, and never reads it.
struct JointState {
    /// Of `body` against `base`: a hinge's angle with its whole turns, a ball's twist, a slider's
    /// travel or a distance joint's length.
    float position = 0;
    float speed = 0;
    float swing = 0; ///< How far a ball's axis leans.
    float motor_force = 0;
    Vec3 force;         ///< All that the joint does to `body`, along the world's axes.
    Vec3 torque;        ///< Around the anchor.
    bool slack = false; ///< An end is gone or disabled, or there is nothing left to move.
    Padding<3> padding;
};
ORRERY_REFLECT(JointState, "joint_state", ORR_TABLE_COMPONENT, ORR_TABLE_WORKING, position, speed,
               swing, motor_force, force, torque, slack, padding);

} // namespace orrery
