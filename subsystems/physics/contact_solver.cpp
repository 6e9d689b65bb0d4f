// The passes over a batch of contacts. Each is flattened, because a call would send every vector
// through memory.
#include "contact_batch.hpp"

namespace orrery::physics {
namespace {

/// Overlap is undone no faster than this, so that bodies that start inside each other part calmly.
constexpr float most_push_speed = 1;

/// A slower impact does not bounce, which lets a bouncing body come to rest.
constexpr float least_bounce_speed = 1;

/// The points of a face share a rebound evenly only after several rounds.
constexpr int bounce_rounds = 8;

/// A linear and an angular part for both bodies: their velocities, or how far they have moved.
struct Motion {
    Vec3Lanes linear_a;
    Vec3Lanes angular_a;
    Vec3Lanes linear_b;
    Vec3Lanes angular_b;

    /// How the second body moves away from the first, along `direction`, at the lever's point.
    [[nodiscard]] Lanes along(const Vec3Lanes& direction, const Lever& lever) const {
        return dot(linear_b - linear_a, direction) +
               (dot(angular_b, lever.arm_b) - dot(angular_a, lever.arm_a));
    }

    void apply(const ContactBatch& batch, const Vec3Lanes& direction, const Lever& lever,
               Lanes impulse) {
        linear_a -= direction * (impulse * batch.a.inverse_mass);
        linear_b += direction * (impulse * batch.b.inverse_mass);
        angular_a -= lever.spin_a * impulse;
        angular_b += lever.spin_b * impulse;
    }

    void twist(const BatchFriction& friction, Lanes impulse) {
        angular_a -= friction.twist_spin_a * impulse;
        angular_b += friction.twist_spin_b * impulse;
    }
};

Motion gather(const ContactBatch& batch, std::span<const BodyState> bodies,
              Lanes BodyState::* linear, Lanes BodyState::* angular) {
    const auto part = [&](const BatchSide& side, Lanes BodyState::* member) {
        return gather_vectors([&](std::size_t lane) { return bodies[side.bodies[lane]].*member; });
    };
    return {part(batch.a, linear), part(batch.a, angular), part(batch.b, linear),
            part(batch.b, angular)};
}

Motion velocities(const ContactBatch& batch, std::span<const BodyState> bodies) {
    return gather(batch, bodies, &BodyState::linear, &BodyState::angular);
}

/// Separations follow from these to first order, which is exact for a ball however fast it rolls.
Motion displacements(const ContactBatch& batch, std::span<const BodyState> bodies) {
    return gather(batch, bodies, &BodyState::shift, &BodyState::turn);
}

/// Immovable bodies are shared between the batches of a colour, so they are never written.
void scatter(const ContactBatch& batch, const Motion& velocity, std::span<BodyState> bodies) {
    const auto store = [&](const BatchSide& side, const Vec3Lanes& linear,
                           const Vec3Lanes& angular) {
        const std::array linears = split(linear);
        const std::array angulars = split(angular);
        for (std::size_t lane = 0; lane < lane_count; ++lane) {
            if (side.inverse_mass[lane] > 0) {
                bodies[side.bodies[lane]].linear = linears[lane];
                bodies[side.bodies[lane]].angular = angulars[lane];
            }
        }
    };
    store(batch.a, velocity.linear_a, velocity.angular_a);
    store(batch.b, velocity.linear_b, velocity.angular_b);
}

std::span<BatchPoint> points_of(ContactBatch& batch) {
    return {batch.points.data(), batch.point_count};
}

/// A contact can only push, so the impulse stops at zero.
void set_impulse(const ContactBatch& batch, BatchPoint& point, Lanes wanted, Motion& velocity) {
    const Lanes impulse = max(wanted, 0);
    velocity.apply(batch, batch.normal, point.lever, impulse - point.impulse);
    point.impulse = impulse;
    point.largest_impulse = max(point.largest_impulse, impulse);
}

void resist_twisting(ContactBatch& batch, Lanes limit, Motion& velocity) {
    BatchFriction& friction = batch.friction;
    const Lanes speed = dot(velocity.angular_b - velocity.angular_a, batch.normal);
    const Lanes impulse =
        max(min(friction.twist_impulse - friction.twist_mass * speed, limit), -limit);
    velocity.twist(friction, impulse - friction.twist_impulse);
    friction.twist_impulse = impulse;
}

void resist_sliding(ContactBatch& batch, Lanes limit, Motion& velocity) {
    BatchFriction& friction = batch.friction;
    const Lanes first = velocity.along(friction.tangents[0], friction.levers[0]);
    const Lanes second = velocity.along(friction.tangents[1], friction.levers[1]);
    const std::array wanted{
        friction.impulse[0] - (friction.mass[0] * first + friction.mass[1] * second),
        friction.impulse[1] - (friction.mass[1] * first + friction.mass[2] * second)};

    const Lanes size = sqrt(wanted[0] * wanted[0] + wanted[1] * wanted[1]);
    const Lanes scale = select(size > limit, limit / select(size > limit, size, 1), 1);
    for (std::size_t i = 0; i < 2; ++i) {
        const Lanes impulse = wanted[i] * scale;
        velocity.apply(batch, friction.tangents[i], friction.levers[i],
                       impulse - friction.impulse[i]);
        friction.impulse[i] = impulse;
    }
}

LaneMask has_struck(const ContactBatch& batch, const BatchPoint& point) {
    return (batch.restitution > 0) & (point.first_speed < -least_bounce_speed) &
           (point.largest_impulse > 0);
}

/// The speed of impact includes what gravity added while the gap closed; without that, a bounce
/// would lose more or less height depending on where in the tick it fell.
Lanes rebound_speed(const ContactBatch& batch, const BatchPoint& point, const Motion& moved) {
    const Lanes gained = -2 * batch.closing_acceleration * moved.along(batch.normal, point.lever);
    return batch.restitution * sqrt(max(point.first_speed * point.first_speed + gained, 0));
}

/// The impulse of an impact is no guess for the next tick.
void forget_impulses(ContactBatch& batch, LaneMask lanes) {
    for (BatchPoint& point : points_of(batch)) {
        point.impulse = select(lanes, 0, point.impulse);
    }
    for (Lanes& impulse : batch.friction.impulse) {
        impulse = select(lanes, 0, impulse);
    }
    batch.friction.twist_impulse = select(lanes, 0, batch.friction.twist_impulse);
}

} // namespace

[[gnu::flatten]] void note_speeds(ContactBatch& batch, std::span<const BodyState> bodies) {
    const Motion velocity = velocities(batch, bodies);
    for (BatchPoint& point : points_of(batch)) {
        point.first_speed = velocity.along(batch.normal, point.lever);
    }
}

[[gnu::flatten]] void warm_start(const ContactBatch& batch, std::span<BodyState> bodies) {
    Motion velocity = velocities(batch, bodies);
    for (const BatchPoint& point : std::span(batch.points.data(), batch.point_count)) {
        velocity.apply(batch, batch.normal, point.lever, point.impulse);
    }

    const BatchFriction& friction = batch.friction;
    velocity.apply(batch, friction.tangents[0], friction.levers[0], friction.impulse[0]);
    velocity.apply(batch, friction.tangents[1], friction.levers[1], friction.impulse[1]);
    if (batch.point_count > 1) {
        velocity.twist(friction, friction.twist_impulse);
    }
    scatter(batch, velocity, bodies);
}

[[gnu::flatten]] void push_apart(ContactBatch& batch, std::span<BodyState> bodies,
                                 float substep_rate) {
    Motion velocity = velocities(batch, bodies);
    const Motion moved = displacements(batch, bodies);
    for (BatchPoint& point : points_of(batch)) {
        const Lanes separation = point.separation + moved.along(batch.normal, point.lever);
        const Lanes speed = velocity.along(batch.normal, point.lever);

        // A gap may close within the substep, rigidly; an overlap is a spring.
        const Lanes rigid = point.mass * (speed + separation * substep_rate);
        const Lanes push = max(separation * batch.bias_rate, -most_push_speed);
        const Lanes soft =
            point.mass * batch.mass_scale * (speed + push) + batch.impulse_scale * point.impulse;
        set_impulse(batch, point, point.impulse - select(separation > 0, rigid, soft), velocity);
    }
    scatter(batch, velocity, bodies);
}

[[gnu::flatten]] void relax(ContactBatch& batch, std::span<BodyState> bodies, float substep_rate) {
    Motion velocity = velocities(batch, bodies);
    const Motion moved = displacements(batch, bodies);
    Lanes load;
    Lanes twist_load;
    for (BatchPoint& point : points_of(batch)) {
        const Lanes gap = max(point.separation + moved.along(batch.normal, point.lever), 0);
        const Lanes speed = velocity.along(batch.normal, point.lever) + gap * substep_rate;
        set_impulse(batch, point, point.impulse - point.mass * speed, velocity);
        load += point.impulse;
        twist_load += point.impulse * point.twist_radius;
    }

    if (batch.point_count > 1) {
        resist_twisting(batch, batch.friction.coefficient * twist_load, velocity);
    }
    resist_sliding(batch, batch.friction.coefficient * load, velocity);
    scatter(batch, velocity, bodies);
}

[[gnu::flatten]] void bounce(ContactBatch& batch, std::span<BodyState> bodies) {
    const std::span points = points_of(batch);
    LaneMask struck{};
    for (const BatchPoint& point : points) {
        struck |= has_struck(batch, point);
    }
    if (!any(struck)) {
        return;
    }

    Motion velocity = velocities(batch, bodies);
    const Motion moved = displacements(batch, bodies);
    std::array<Lanes, max_manifold_points> impulses;
    for (int round = 0; round < bounce_rounds; ++round) {
        for (std::size_t i = 0; i < points.size(); ++i) {
            const BatchPoint& point = points[i];
            const Lanes lack =
                rebound_speed(batch, point, moved) - velocity.along(batch.normal, point.lever);
            const Lanes impulse =
                select(has_struck(batch, point), max(impulses[i] + point.mass * lack, 0), 0);
            velocity.apply(batch, batch.normal, point.lever, impulse - impulses[i]);
            impulses[i] = impulse;
        }
    }
    scatter(batch, velocity, bodies);
    forget_impulses(batch, struck);
}

} // namespace orrery::physics
