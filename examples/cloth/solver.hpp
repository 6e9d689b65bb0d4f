#pragma once

#include "cloth.hpp"

#include <orrery/physics.hpp>

#include <span>

namespace cloth {

/// What acts on a cloth during one tick.
struct Surroundings {
    orrery::Physics physics;
    orrery::Entity entity; ///< The cloth's own, whose colliders it passes through.
    orrery::Transform place;
    orrery::Vec3 gravity;
    Wind wind;
    double time = 0;
    double dt = 0;
};

/// Puts the points flat and at rest.
void lay_flat(const Cloth& cloth, const orrery::Transform& place, std::span<Point> points);

/// Moves the points on by one tick.
void advance(const Cloth& cloth, const Surroundings& around, std::span<Point> points);

} // namespace cloth
