// The contact constraint, for one contact in each lane.
#pragma once

#include "colouring.hpp"
#include "lanes.hpp"
#include "step.hpp"

#include <array>
#include <cstdint>
#include <span>

namespace orrery::physics {

/// All of a body that the substeps change, as packed vectors in one cache line. Positions are kept
/// as the change since the tick began, so that floats serve anywhere in the world.
struct alignas(64) BodyState {
    Lanes linear;
    Lanes angular;
    Lanes shift;
    Lanes turn;
};

/// A body's inverse inertia along the world's axes, as packed columns.
using InverseInertia = std::array<Lanes, 3>;

/// How an impulse along one direction, at one point, couples to the spin of the two bodies.
struct Lever {
    Vec3Lanes arm_a; ///< The anchor crossed with the direction.
    Vec3Lanes arm_b;
    Vec3Lanes spin_a; ///< The inverse inertia times the arm.
    Vec3Lanes spin_b;
};

/// A lane whose contact has fewer points has no mass here, and so takes no impulse.
struct BatchPoint {
    Lever lever;
    Lanes mass;
    Lanes separation; ///< At the start of the tick.
    Lanes impulse;
    Lanes largest_impulse;
    Lanes twist_radius;
    Lanes first_speed; ///< Of parting, at the start of the tick.
};

/// Friction acts once for the whole manifold: two tangents at its centre, and a twist around the
/// normal.
struct BatchFriction {
    Lanes coefficient;
    std::array<Vec3Lanes, 2> tangents;
    std::array<Lever, 2> levers;
    std::array<Lanes, 3> mass; ///< A symmetric matrix: first, mixed and second.
    std::array<Lanes, 2> impulse;

    Vec3Lanes twist_spin_a;
    Vec3Lanes twist_spin_b;
    Lanes twist_mass;
    Lanes twist_impulse;
};

struct BatchSide {
    std::array<std::uint32_t, lane_count> bodies{};
    Lanes inverse_mass;
};

struct ContactBatch {
    BatchSide a;
    BatchSide b;
    std::uint32_t point_count = 0; ///< The most in any lane.
    Vec3Lanes normal;
    Lanes bias_rate;
    Lanes mass_scale;
    Lanes impulse_scale;
    Lanes restitution;
    Lanes closing_acceleration; ///< From gravity.
    BatchFriction friction;
    std::array<BatchPoint, max_manifold_points> points;
};

/// Fills `batch` from the manifolds of `group`, and from their forces of the last tick.
void prepare(ContactBatch& batch, const ContactGroup& group,
             std::span<const InverseInertia> inertias, const Step& step);

/// Writes the forces to the contacts' records.
void record_forces(const ContactBatch& batch, const ContactGroup& group, const Step& step);

/// Before the first substep, notes how fast the points close, for `bounce`.
void note_speeds(ContactBatch& batch, std::span<const BodyState> bodies);

/// Applies the impulses of the substep before, as the first guess for this one.
void warm_start(const ContactBatch& batch, std::span<BodyState> bodies);

/// Stops the bodies from closing, and pushes them apart where they overlap.
void push_apart(ContactBatch& batch, std::span<BodyState> bodies, float substep_rate);

/// Takes back the speed that pushing gave, so that it moves bodies without launching them, and
/// applies friction.
void relax(ContactBatch& batch, std::span<BodyState> bodies, float substep_rate);

/// After the last substep, gives the points that struck their speed of rebound.
void bounce(ContactBatch& batch, std::span<BodyState> bodies);

} // namespace orrery::physics
