#include "motion.hpp"

namespace orrery::physics {
namespace {

/// Up to this squared half angle, the fraction in `turned` gives a tangent as well as a float can.
constexpr float small_half_angle_squared = 1;

} // namespace

Quat turned(Quat rotation, Vec3 turn) {
    const Vec3 half = turn * 0.5F;
    const float square = dot(half, half);
    if (square == 0) {
        return rotation;
    }
    if (square > small_half_angle_squared) {
        return normalize(Quat::around(normalize(turn), length(turn)) * rotation);
    }

    // A Padé approximant of the half angle's tangent, with its denominator as the scalar part.
    const Vec3 part = half * (945 + square * (square - 105));
    return normalize(Quat{part.x, part.y, part.z, 945 + square * (15 * square - 420)} * rotation);
}

void advance(Transform& transform, const Velocity& velocity, float dt) {
    transform.position += widen(velocity.linear) * dt;
    transform.rotation = turned(transform.rotation, limit_speed(velocity).angular * dt);
}

// Seen from the body, its angular momentum turns against the spin. Euler's equations are stepped
// as that turn, from the midpoint, which keeps the momentum's size. The energy is then put back
// exactly, so that a spin too fast for the step cannot feed itself.
Vec3 precess(Vec3 angular, Quat rotation, const BodyMass& mass, float dt) {
    if (mass.spins_evenly) {
        return angular;
    }

    const Mat3& ease = mass.inverse_inertia;
    const Vec3 spin = inverse(rotation) * angular;
    const Vec3 momentum = mass.inertia * spin;
    const Vec3 midway = ease * (turned(Quat{}, spin * (-dt / 2)) * momentum);
    const Vec3 after = turned(Quat{}, limit_speed({.angular = midway}).angular * -dt) * momentum;

    const float before = dot(momentum, spin);
    const float energy = dot(after, ease * after);
    return energy > 0 && before > 0 ? rotation * (ease * after) * std::sqrt(before / energy)
                                    : angular;
}

} // namespace orrery::physics
