// The contact constraint, for one contact in each lane.
//
// Highway includes this once for each instruction set, so it has no ordinary guard.
#if defined(ORRERY_CONTACT_BATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_CONTACT_BATCH_INL
#undef ORRERY_CONTACT_BATCH_INL
#else
#define ORRERY_CONTACT_BATCH_INL
#endif

#include "contact_passes.hpp"
#include "lanes-inl.hpp"
#include "prefetch.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

HWY_BEFORE_NAMESPACE();
namespace orrery::physics::HWY_NAMESPACE {

/// A slower impact does not bounce, which lets a bouncing body come to rest.
inline constexpr float least_bounce_speed = 1;

struct BatchSide {
    std::array<std::uint32_t, lane_count> bodies;
    Vec3Lanes inverse_mass;
    TensorLanes inverse_inertia;
};

/// A lane whose contact has fewer points has no mass here, and so takes no impulse.
struct BatchPoint {
    Vec3Lanes arm_a; ///< The anchor crossed with the normal.
    Vec3Lanes arm_b;
    Lanes mass;
    Lanes separation; ///< At the start of the tick.
    Lanes impulse;
    Lanes twist_radius;
};

/// Friction acts once for the whole manifold: along two tangents at its centre, and as a twist
/// around the normal.
struct BatchFriction {
    Vec3Lanes anchor_a;
    Vec3Lanes anchor_b;
    Vec3Lanes tangent;
    std::array<Lanes, 3> mass; ///< A symmetric matrix: first, mixed and second.
    std::array<Lanes, 2> slip; ///< The speed of the surfaces themselves.
    Lanes coefficient;
    Lanes twist_mass;
};

/// What the substeps do not read.
struct BatchImpact {
    std::array<ContactRecord*, lane_count> records; ///< Null in a lane that is not used.
    Lanes closing_speed;                            ///< The highest of any point.
    Lanes least_separation;
    Lanes point_count;

    // Only a bounce reads the rest.
    Lanes restitution;
    Lanes closing_acceleration;                          ///< From gravity.
    std::array<Lanes, max_manifold_points> first_speeds; ///< Of parting.
};

/// What only some batches or some passes need lies apart, so that a pass streams through no more
/// memory than it uses.
struct alignas(64) BatchAnnex {
    BatchImpact impact;
    std::array<BatchPoint, max_manifold_points> points;
};

struct alignas(64) ContactBatch {
    BatchAnnex* annex;
    BatchPoint* points;        ///< `only_point`, or those of the annex.
    std::uint32_t point_count; ///< The most in any lane.
    bool a_is_active;          ///< In some lane, `a` may have a velocity.
    bool may_bounce;

    /// A bit for each lane whose body is dynamic. The others are shared between the batches of a
    /// colour, so they are never written.
    std::uint32_t dynamic_a;
    std::uint32_t dynamic_b;

    BatchSide a;
    BatchSide b;
    Vec3Lanes normal;

    // The impulses of friction, which the first pass of a substep reads.
    Vec3Lanes sliding_impulse;
    Lanes twist_impulse;
    Lanes total_impulse; ///< Along the normal, over the substeps so far.

    BatchFriction friction;
    BatchPoint only_point;
};

HWY_INLINE std::span<ContactBatch> batches_of(const Workspace& work, orr_run run) {
    return {reinterpret_cast<ContactBatch*>(work.batches) + run.first, run.count};
}

HWY_INLINE std::span<BatchAnnex> annexes_of(const Workspace& work, orr_run run) {
    return {reinterpret_cast<BatchAnnex*>(work.annexes) + run.first, run.count};
}

HWY_INLINE std::span<BatchPoint> points_of(ContactBatch& batch) {
    return {batch.points, batch.point_count};
}

/// A large world's batches come from main memory, in strides that the processor does not foresee.
/// This fetches the head of one, the rest of a nearer one, and the points and bodies of the next if
/// it is in `run`.
HWY_INLINE void fetch_ahead(const ContactBatch& batch, std::span<const ContactBatch> run,
                            const BodyState* states) {
    const ContactBatch& later = (&batch)[2];
    prefetch(&later + 1);
    prefetch(&later, &later.only_point);
    if (&batch != &run.back()) {
        const ContactBatch& next = (&batch)[1];
        prefetch(next.points, next.points + next.point_count);
        for (std::size_t lane = 0; lane < lane_count; ++lane) {
            prefetch(states + next.a.bodies[lane]);
            prefetch(states + next.b.bodies[lane]);
        }
    }
}

/// The velocity of one body in each lane, or how far it has moved.
struct Motion {
    Vec3Lanes linear{0, 0, 0};
    Vec3Lanes angular{0, 0, 0};
};

/// The same for both bodies.
struct Motions {
    Motion a;
    Motion b;

    /// How `b` moves away from `a` at a point, along the normal.
    [[nodiscard]] HWY_INLINE Lanes parting(const ContactBatch& batch,
                                           const BatchPoint& point) const {
        return dot(b.linear - a.linear, batch.normal) +
               (dot(b.angular, point.arm_b) - dot(a.angular, point.arm_a));
    }
};

/// Reads two neighbouring quads of each body's state.
HWY_INLINE Motion gather_motion(const BatchSide& side, const BodyState* states,
                                std::size_t offset) {
    Places<const float> places;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
        places[lane] = reinterpret_cast<const float*>(states + side.bodies[lane]);
    }
    return {gather(places, offset).vector, gather(places, offset + 4).vector};
}

HWY_INLINE Motions gather_motions(const ContactBatch& batch, const BodyState* states,
                                  std::size_t offset) {
    return {batch.a_is_active ? gather_motion(batch.a, states, offset) : Motion{},
            gather_motion(batch.b, states, offset)};
}

HWY_INLINE Motions velocities(const ContactBatch& batch, const BodyState* states) {
    return gather_motions(batch, states, offsetof(BodyState, linear) / sizeof(float));
}

/// Separations follow from these to first order, which is exact for a ball however fast it rolls.
HWY_INLINE Motions displacements(const ContactBatch& batch, const BodyState* states) {
    return gather_motions(batch, states, offsetof(BodyState, shift) / sizeof(float));
}

} // namespace orrery::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
