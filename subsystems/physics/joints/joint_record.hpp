#pragma once

#include <orrery/components/joint.hpp>

#include <array>
#include <cstdint>

namespace orrery::physics {

inline constexpr std::uint32_t most_locks = 6;

/// Where a joint is on one of its ends, in metres along that entity's axes. X is the joint's axis.
struct JointFrame {
    DVec3 anchor;
    Quat rotation;
};
ORRERY_STRUCT(JointFrame, anchor, rotation);

/// The forces from which the solver starts next time.
struct JointForces {
    std::array<float, most_locks> locks{};
    std::array<float, 3> motor{}; ///< Only a ball uses more than the first.
    float spring = 0;
    float lower = 0;
    float upper = 0;
    float swing = 0;
};
ORRERY_STRUCT(JointForces, locks, motor, spring, lower, upper, swing);

/// A joint as physics last left it; a difference is someone's edit. Rows are numbered by slot, and
/// outlive their entities to show that they are gone.
struct JointRecord {
    Entity entity;
    Entity body;
    Entity base;
    std::uint64_t fingerprint = 0;       ///< A digest of the whole `Joint`.
    std::uint64_t frame_fingerprint = 0; ///< A digest of the fields that the frames come from.

    JointFrame on_body;
    JointFrame on_base;
    float first_length = 0;
    float position = 0; ///< It tells how many whole turns a hinge has made.
    JointForces forces;

    bool collide = false;
    bool captured = false; ///< The frames have been taken from the poses.
    Padding<2> padding;
};
ORRERY_ROWS(JointRecord, "physics_joint", entity, body, base, fingerprint, frame_fingerprint,
            on_body, on_base, first_length, position, forces, collide, captured, padding);

} // namespace orrery::physics
