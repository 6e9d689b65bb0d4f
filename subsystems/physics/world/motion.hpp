// How a body moves while nothing touches it.
#pragma once

#include "mass.hpp"

#include <orrery/components.hpp>

namespace orrery::physics {

constexpr bool is_moving(const Velocity& velocity) {
    return velocity.linear != Vec3{} || velocity.angular != Vec3{};
}

/// What the solver's results pass through on their way out. It turns -0 into 0, since the sign of a
/// zero depends on which contacts shared a vector, and an overflow into 0.
inline Vec3 storable(Vec3 v) {
    const auto part = [](float value) { return std::abs(value) < 1e30F ? value + 0.0F : 0.0F; };
    return {part(v.x), part(v.y), part(v.z)};
}

/// Holds a velocity within what the solver can square without overflow.
constexpr Velocity limit_speed(const Velocity& velocity) {
    constexpr float most_speed = 1e5F;
    constexpr float most_radians_per_second = 1e4F;
    return {clamp_parts(velocity.linear, all_parts(most_speed)),
            clamp_parts(velocity.angular, all_parts(most_radians_per_second))};
}

/// `rotation`, and then a turn around `turn` by its length in radians.
Quat turned(Quat rotation, Vec3 turn);

/// Moves a transform at a steady velocity.
void advance(Transform& transform, const Velocity& velocity, float dt);

/// The angular velocity of a free body after `dt`. It wanders unless the body spins around one of
/// its principal axes.
Vec3 precess(Vec3 angular, Quat rotation, const BodyMass& mass, float dt);

} // namespace orrery::physics
