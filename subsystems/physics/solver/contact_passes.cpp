// The passes of a substep. Highway compiles this file once for each instruction set.
#include "contact_passes.hpp"

#include "vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/contact_passes.cpp"
#include <hwy/foreach_target.h>

#include "batch_results-inl.hpp"
#include "batch_setup-inl.hpp"

#include <bit>

HWY_BEFORE_NAMESPACE();
namespace orrery::physics::HWY_NAMESPACE {
namespace {

// A contact is a heavily damped spring, as stiff as the substep allows. One against something
// immovable can be twice as stiff.
constexpr float cycles_per_substep = 1.0F / 6;
constexpr float damping_ratio = 10;

/// Overlap is undone no faster than this, so that bodies that start inside each other part calmly.
constexpr float most_push_speed = 1;

/// The points of a face share a rebound evenly only after several rounds.
constexpr int bounce_rounds = 8;

struct Spring {
    float bias_rate;
    float impulse_scale;
};

Spring spring_of(float cycles, float dt) {
    const float phase = 2 * pi * cycles;
    const float damped = 2 * damping_ratio + phase;
    return {phase / (damped * dt), 1 / (1 + phase * damped)};
}

/// Gives `b` an impulse and `a` its opposite. Their angular impulses differ.
HWY_INLINE void apply(const ContactBatch& batch, Motions& velocity, const Vec3Lanes& linear,
                      const Vec3Lanes& angular_a, const Vec3Lanes& angular_b) {
    velocity.a.linear = velocity.a.linear - linear * batch.a.inverse_mass;
    velocity.b.linear = velocity.b.linear + linear * batch.b.inverse_mass;
    velocity.a.angular = velocity.a.angular - batch.a.inverse_inertia * angular_a;
    velocity.b.angular = velocity.b.angular + batch.b.inverse_inertia * angular_b;
}

/// The spin of a unit impulse does not wait for `impulse`, which keeps the chain from point to
/// point short.
HWY_INLINE void push(const ContactBatch& batch, const BatchPoint& point, Lanes impulse,
                     Motions& velocity) {
    velocity.a.linear = velocity.a.linear - (batch.normal * batch.a.inverse_mass) * impulse;
    velocity.b.linear = velocity.b.linear + (batch.normal * batch.b.inverse_mass) * impulse;
    velocity.a.angular = velocity.a.angular - (batch.a.inverse_inertia * point.arm_a) * impulse;
    velocity.b.angular = velocity.b.angular + (batch.b.inverse_inertia * point.arm_b) * impulse;
}

/// A contact can only push, so the impulse stops at zero.
HWY_INLINE void set_impulse(const ContactBatch& batch, BatchPoint& point, Lanes wanted,
                            Motions& velocity) {
    const Lanes impulse = max(wanted, 0);
    push(batch, point, impulse - point.impulse, velocity);
    point.impulse = impulse;
}

HWY_INLINE void store_motion(const BatchSide& side, std::uint32_t dynamic, const Motion& velocity,
                             BodyState* states) {
    if (dynamic == 0) {
        return;
    }
    BodyState unused;
    Places<float> places;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
        places[lane] = reinterpret_cast<float*>(states + side.bodies[lane]);
    }
    for (std::uint32_t rest = ~dynamic & ((1U << lane_count) - 1); rest != 0; rest &= rest - 1) {
        places[std::countr_zero(rest)] = reinterpret_cast<float*>(&unused);
    }
    scatter({velocity.linear, 0}, places, 0);
    scatter({velocity.angular, 0}, places, 4);
}

HWY_INLINE void store(const ContactBatch& batch, const Motions& velocity, BodyState* states) {
    store_motion(batch.a, batch.dynamic_a, velocity.a, states);
    store_motion(batch.b, batch.dynamic_b, velocity.b, states);
}

HWY_INLINE void resist_twisting(ContactBatch& batch, Lanes limit, Motions& velocity) {
    const Lanes speed = dot(velocity.b.angular - velocity.a.angular, batch.normal);
    const Lanes impulse =
        max(min(batch.twist_impulse - batch.friction.twist_mass * speed, limit), -limit);
    const Lanes change = impulse - batch.twist_impulse;
    velocity.a.angular = velocity.a.angular - (batch.a.inverse_inertia * batch.normal) * change;
    velocity.b.angular = velocity.b.angular + (batch.b.inverse_inertia * batch.normal) * change;
    batch.twist_impulse = impulse;
}

HWY_INLINE void resist_sliding(ContactBatch& batch, Lanes limit, Motions& velocity) {
    const BatchFriction& friction = batch.friction;
    const Vec3Lanes& first = friction.tangent;
    const Vec3Lanes second = cross(batch.normal, first);
    const Vec3Lanes sliding = (velocity.b.linear + cross(velocity.b.angular, friction.anchor_b)) -
                              (velocity.a.linear + cross(velocity.a.angular, friction.anchor_a));
    const Lanes along_first = dot(sliding, first) + friction.slip[0];
    const Lanes along_second = dot(sliding, second) + friction.slip[1];
    const Lanes wanted_first = dot(batch.sliding_impulse, first) -
                               (friction.mass[0] * along_first + friction.mass[1] * along_second);
    const Lanes wanted_second = dot(batch.sliding_impulse, second) -
                                (friction.mass[1] * along_first + friction.mass[2] * along_second);

    const Lanes size = sqrt(wanted_first * wanted_first + wanted_second * wanted_second);
    const Lanes scale = select(size > limit, limit / max(size, 1e-30F), 1);
    const Vec3Lanes impulse = (first * wanted_first + second * wanted_second) * scale;
    const Vec3Lanes change = impulse - batch.sliding_impulse;
    apply(batch, velocity, change, cross(friction.anchor_a, change),
          cross(friction.anchor_b, change));
    batch.sliding_impulse = impulse;
}

// A contact's levers are fixed for the tick, so applying all of last substep's impulses again
// changes each body by just what they changed it by then. That saves a pass over the contacts.
void accelerate(const Workspace& work, orr_run bodies) {
    const hn::CappedTag<float, 4> tag;
    const auto renew = [tag](Quad& velocity, Quad& free, const Quad& drift) HWY_ATTR {
        const auto kept = hn::Set(tag, drift.number);
        for (std::size_t i = 0; i < 4; i += hn::Lanes(tag)) {
            const auto before = hn::Load(tag, floats_in(velocity) + i);
            const auto given = hn::Sub(before, hn::Load(tag, floats_in(free) + i));
            const auto after = hn::Mul(hn::Add(before, hn::Load(tag, floats_in(drift) + i)), kept);
            hn::Store(after, tag, floats_in(free) + i);
            hn::Store(hn::Add(after, given), tag, floats_in(velocity) + i);
        }
    };
    for (std::uint32_t index = bodies.first; index < bodies.first + bodies.count; ++index) {
        Drift& drift = work.drifts[index];
        renew(work.states[index].linear, drift.free_linear, drift.linear);
        renew(work.states[index].angular, drift.free_angular, drift.angular);
    }
}

void advance(const Workspace& work, orr_run bodies) {
    const Lanes dt = work.step->substep_dt();
    for (BodyState& state : std::span(work.states + bodies.first, bodies.count)) {
        for (std::size_t i = 0; i < 8; i += lane_count) {
            float* moved = floats_in(state) + 8 + i;
            const Lanes velocity = hn::Load(LaneTag(), floats_in(state) + i);
            hn::Store((hn::Load(LaneTag(), moved) + velocity * dt).value, LaneTag(), moved);
        }
    }
}

void warm_start(const Workspace& work, orr_run run) {
    for (ContactBatch& batch : batches_of(work, run)) {
        fetch_ahead(batch, batches_of(work, run), work.states);
        const Vec3Lanes twist = batch.normal * batch.twist_impulse;
        Vec3Lanes angular_a = cross(batch.friction.anchor_a, batch.sliding_impulse) + twist;
        Vec3Lanes angular_b = cross(batch.friction.anchor_b, batch.sliding_impulse) + twist;
        Lanes load = 0;
        for (const BatchPoint& point : points_of(batch)) {
            angular_a = angular_a + point.arm_a * point.impulse;
            angular_b = angular_b + point.arm_b * point.impulse;
            load = load + point.impulse;
        }

        Motions velocity = velocities(batch, work.states);
        apply(batch, velocity, batch.normal * load + batch.sliding_impulse, angular_a, angular_b);
        store(batch, velocity, work.states);
    }
}

void push_apart(const Workspace& work, orr_run run) {
    const float dt = work.step->substep_dt();
    const Lanes rate = 1 / dt;
    const Spring between_bodies = spring_of(cycles_per_substep, dt);
    const Spring on_ground = spring_of(2 * cycles_per_substep, dt);

    for (ContactBatch& batch : batches_of(work, run)) {
        fetch_ahead(batch, batches_of(work, run), work.states);
        const LaneMask both_move = batch.a.inverse_mass.x > 0;
        const Lanes bias_rate = select(both_move, between_bodies.bias_rate, on_ground.bias_rate);
        const Lanes impulse_scale =
            select(both_move, between_bodies.impulse_scale, on_ground.impulse_scale);

        Motions velocity = velocities(batch, work.states);
        const Motions moved = displacements(batch, work.states);
        for (BatchPoint& point : points_of(batch)) {
            // A gap may close within the substep, rigidly; an overlap is a spring.
            const Lanes separation = point.separation + moved.parting(batch, point);
            const LaneMask apart = separation > 0;
            const Lanes bias =
                select(apart, separation * rate, max(separation * bias_rate, -most_push_speed));
            const Lanes kept = select(apart, 1, 1 - impulse_scale);
            const Lanes speed = velocity.parting(batch, point) + bias;
            set_impulse(batch, point, point.impulse * kept - (point.mass * kept) * speed, velocity);
        }
        store(batch, velocity, work.states);
    }
}

void relax(const Workspace& work, orr_run run) {
    const Lanes rate = 1 / work.step->substep_dt();
    for (ContactBatch& batch : batches_of(work, run)) {
        fetch_ahead(batch, batches_of(work, run), work.states);
        Motions velocity = velocities(batch, work.states);
        const Motions moved = displacements(batch, work.states);
        Lanes load = 0;
        Lanes twist_load = 0;
        for (BatchPoint& point : points_of(batch)) {
            const Lanes gap = max(point.separation + moved.parting(batch, point), 0);
            const Lanes speed = velocity.parting(batch, point) + gap * rate;
            set_impulse(batch, point, point.impulse - point.mass * speed, velocity);
            load = load + point.impulse;
            twist_load = twist_load + point.impulse * point.twist_radius;
        }
        batch.total_impulse = batch.total_impulse + load;

        if (batch.point_count > 1) {
            resist_twisting(batch, batch.friction.coefficient * twist_load, velocity);
        }
        resist_sliding(batch, batch.friction.coefficient * load, velocity);
        store(batch, velocity, work.states);
    }
}

/// The speed of impact includes what gravity added while the gap closed; without that, a bounce
/// would lose more or less height depending on where in the tick it fell.
HWY_INLINE Lanes rebound_speed(const ContactBatch& batch, std::size_t point, const Motions& moved) {
    const BatchImpact& impact = batch.annex->impact;
    const Lanes gained =
        -2 * impact.closing_acceleration * moved.parting(batch, batch.points[point]);
    const Lanes first = impact.first_speeds[point];
    return impact.restitution * sqrt(max(first * first + gained, 0));
}

/// The impulse of an impact is no guess for the next tick.
HWY_INLINE void forget_impulses(ContactBatch& batch, LaneMask lanes) {
    const LaneMask kept = hn::Not(lanes);
    for (BatchPoint& point : points_of(batch)) {
        point.impulse = or_zero(kept, point.impulse);
    }
    const Vec3Lanes& sliding = batch.sliding_impulse;
    batch.sliding_impulse = {or_zero(kept, sliding.x), or_zero(kept, sliding.y),
                             or_zero(kept, sliding.z)};
    batch.twist_impulse = or_zero(kept, batch.twist_impulse);
}

HWY_INLINE void bounce_batch(ContactBatch& batch, BodyState* states) {
    const std::span points = points_of(batch);
    const LaneMask elastic = both(batch.annex->impact.restitution > 0, batch.total_impulse > 0);
    const Motions moved = displacements(batch, states);
    std::array<LaneMask, max_manifold_points> struck;
    std::array<Lanes, max_manifold_points> wanted;
    std::array<Lanes, max_manifold_points> impulses{0, 0, 0, 0};
    LaneMask bounced = Lanes(0) > 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const Lanes gap = points[i].separation + moved.parting(batch, points[i]);
        const LaneMask reached =
            hn::Or(points[i].impulse > 0,
                   hn::Or(batch.annex->impact.point_count < 2, gap < contact_margin / 4));
        struck[i] =
            both(both(elastic, reached), batch.annex->impact.first_speeds[i] < -least_bounce_speed);
        wanted[i] = rebound_speed(batch, i, moved);
        bounced = hn::Or(bounced, struck[i]);
    }

    Motions velocity = velocities(batch, states);
    for (int round = 0; round < (points.size() > 1 ? bounce_rounds : 1); ++round) {
        const LaneMask goes_on = batch.annex->impact.point_count > (round == 0 ? 0.0F : 1.0F);
        for (std::size_t i = 0; i < points.size(); ++i) {
            const Lanes lack = wanted[i] - velocity.parting(batch, points[i]);
            const Lanes impulse = select(both(struck[i], goes_on),
                                         max(impulses[i] + points[i].mass * lack, 0), impulses[i]);
            push(batch, points[i], impulse - impulses[i], velocity);
            impulses[i] = impulse;
        }
    }
    store(batch, velocity, states);
    batch.total_impulse =
        batch.total_impulse + ((impulses[0] + impulses[1]) + (impulses[2] + impulses[3]));
    forget_impulses(batch, bounced);
}

void bounce(const Workspace& work, orr_run run) {
    for (ContactBatch& batch : batches_of(work, run)) {
        if (batch.may_bounce) {
            bounce_batch(batch, work.states);
        }
    }
}

ContactPasses passes() {
    return {lane_count, sizeof(ContactBatch), sizeof(BatchAnnex), prepare, accelerate,
            advance,    warm_start,           push_apart,         relax,   bounce,
            record};
}

} // namespace
} // namespace orrery::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace orrery::physics {

HWY_EXPORT(passes);

ContactPasses contact_passes() {
    return HWY_DYNAMIC_DISPATCH(passes)();
}

} // namespace orrery::physics
#endif
