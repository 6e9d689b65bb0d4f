// How a body moves while nothing touches it.
#pragma once

#include <orrery/components.hpp>

namespace orrery::physics {

constexpr bool is_moving(const Velocity& velocity) {
    return velocity.linear != Vec3{} || velocity.angular != Vec3{};
}

/// Holds a velocity within what the solver can square without overflow.
Velocity limit_speed(const Velocity& velocity);

/// `rotation`, and then a turn around `turn` by its length in radians.
Quat turned(Quat rotation, Vec3 turn);

/// Moves a transform at a steady velocity.
void advance(Transform& transform, const Velocity& velocity, float dt);

/// The angular velocity of a free body after `dt`. It wanders unless the body spins around one of
/// its principal axes.
Vec3 precess(Vec3 angular, Quat rotation, Vec3 inverse_inertia, float dt);

} // namespace orrery::physics
