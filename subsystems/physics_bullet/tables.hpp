// What must outlast a save or a restart of the module. Manifolds and sleep stay outside the tables,
// which is what makes the module inexact.
#pragma once

#include <orrery/components/joint.hpp>
#include <orrery/components/physics.hpp>
#include <orrery/table.hpp>

#include <array>
#include <cstdint>

namespace orrery::bullet {

/// A pair that has had its `begin` and not its `end`. Rows count from 0, in order of `pair_key`.
struct TouchRow {
    Entity a;
    Entity b;
    Entity body_a;
    Entity body_b;
    bool sensor = false;
    Padding<3> padding;
};
ORRERY_ROWS(TouchRow, "bullet_touch", a, b, body_a, body_b, sensor, padding);

/// What `apply_force` has added for the next step. Rows are numbered by slot.
struct PushRow {
    Entity body;
    Vec3 force;
    Vec3 torque;
};
ORRERY_ROWS(PushRow, "bullet_push", body, force, torque);

/// Six locks, three for a motor, a spring, and three limits.
inline constexpr std::size_t most_joint_rows = 13;

/// Rows are numbered by slot, and outlive their entities to show that they are gone.
struct JointRow {
    Entity entity;
    Joint joint; ///< As the last step saw it.

    /// The joint's frame on each end, in metres along that entity's axes. X is the joint's axis.
    DVec3 body_anchor;
    DVec3 base_anchor;
    Quat body_rotation;
    Quat base_rotation;

    float first_length = 0;
    float position = 0;                          ///< It tells a hinge's whole turns.
    std::array<float, most_joint_rows> forces{}; ///< From which the solver starts next time.
    bool framed = false;
    bool slack = false;
    Padding<2> padding;
};
ORRERY_ROWS(JointRow, "bullet_joint", entity, joint, body_anchor, base_anchor, body_rotation,
            base_rotation, first_length, position, forces, framed, slack, padding);

struct Tables {
    explicit Tables(World in)
        : world(in), occupants(in), parents(in), settings(in), bodies(in), colliders(in),
          joints(in), clock(in), transforms(in), velocities(in), forces(in), events(in),
          joint_states(in), touches(in), pushes(in), joint_rows(in) {}

    [[nodiscard]] Access access() const {
        return Access::of(settings, bodies, colliders, joints, transforms, velocities, forces,
                          events, joint_states, touches, pushes, joint_rows);
    }

    [[nodiscard]] Error error(Entity entity, std::string_view cause) const {
        return Error("entity \"" + world.label(entity) + "\": " + std::string(cause));
    }

    World world;
    Read<Occupant> occupants;
    Read<Parent> parents;
    Read<PhysicsSettings> settings;
    Read<Body> bodies;
    Read<Collider> colliders;
    Read<Joint> joints;
    Read<WorldClock> clock;
    Write<Transform> transforms;
    Write<Velocity> velocities;
    Write<Force> forces;
    Write<ContactEvent> events;
    Write<JointState> joint_states;
    Write<TouchRow> touches;
    Write<PushRow> pushes;
    Write<JointRow> joint_rows;
};

/// Sorts pairs by their lower slot, then by the other.
inline std::uint64_t pair_key(Entity a, Entity b) {
    return std::uint64_t{std::min(a.slot, b.slot)} << 32U | std::max(a.slot, b.slot);
}

} // namespace orrery::bullet
