// The standard tables of joints. <orrery/abi/components/joint.h> has them for C, and
// docs/guides/joints.md says what they do.
#pragma once

#include <orrery/reflect.hpp>

#include <cstdint>

namespace orrery {

enum class JointKind : std::uint32_t { ball, hinge, slider, distance, fixed };
ORRERY_ENUM(JointKind, ball, hinge, slider, distance, fixed);

/// A limit this far from zero is none.
inline constexpr float no_limit = 1e30F;

struct JointLimits {
    /// Bounds `joint_state.position`. A limit of 1e30 either way is none.
    float lower = -no_limit;
    float upper = no_limit;

    float swing = no_limit; ///< How far a ball's axis may lean, in radians.
};
ORRERY_STRUCT(JointLimits, lower, upper, (swing, .min = 0));

/// At no speed it is friction, which is all that it is to a ball.
struct JointMotor {
    float speed = 0;     ///< The rate of position that it works for.
    float max_force = 0; ///< A torque for a hinge or a ball. Zero turns the motor off.
};
ORRERY_STRUCT(JointMotor, speed, (max_force, .min = 0));

/// Of a hinge, a slider or a distance joint.
struct JointSpring {
    float frequency = 0;     ///< In hertz, whatever the bodies' mass. Zero turns the spring off.
    float damping_ratio = 0; ///< At 1 the spring does not overshoot.
    float target = 0; ///< The position at rest. For a distance joint, zero is its first length.
};
ORRERY_STRUCT(JointSpring, (frequency, .min = 0), (damping_ratio, .min = 0), target);

/// Holds `body` to `base` as they are when it is made, or when its kind, ends, anchors or axis
/// change. Each end is a body or a collider; one that is left out is the world.
struct Joint {
    JointKind kind = JointKind::ball;
    bool collide = false; ///< The two bodies still collide with each other.
    Padding<3> padding;
    Entity body; ///< A body, a part of one, or a static collider.
    Entity base; ///< Likewise. One of the two must be dynamic.

    /// Where the joint is, in the frame of `body`. It is scaled as a child's position would be.
    DVec3 anchor;

    DVec3 base_anchor; ///< The other end of a distance joint, in the frame of `base`.

    /// In the frame of `body`: of a hinge, of a slider's travel, or of a ball's twist and cone.
    Vec3 axis{0, 1, 0};

    JointLimits limits;
    JointMotor motor;
    JointSpring spring;
    Padding<4> end_padding;
};
ORRERY_REFLECT(Joint, "joint", ORR_TABLE_COMPONENT, 0, kind, collide, padding, body, base, anchor,
               base_anchor, axis, limits, motor, spring, end_padding);

/// Physics puts it beside each `joint`, and never reads it.
struct JointState {
    /// Of `body` against `base`: a hinge's angle with its whole turns, a ball's twist, a slider's
    /// travel or a distance joint's length.
    float position = 0;

    float speed = 0;       ///< The rate of `position`.
    float swing = 0;       ///< How far a ball's axis leans.
    float motor_force = 0; ///< The motor's share of `force` or `torque`.
    Vec3 force;  ///< All that the joint did to `body` in the last substep, along the world's axes.
    Vec3 torque; ///< Likewise, around the anchor.
    bool slack = false; ///< An end is gone or disabled, or there is nothing left to move.
    Padding<3> padding;
};
ORRERY_REFLECT(JointState, "joint_state", ORR_TABLE_COMPONENT, ORR_TABLE_WORKING, position, speed,
               swing, motor_force, force, torque, slack, padding);

} // namespace orrery
