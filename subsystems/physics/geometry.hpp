// What follows from a collider's shape: its size, its mass and its bounds.
#pragma once

#include "bounds.hpp"

#include <orrery/components.hpp>
#include <orrery/components/physics.hpp>

namespace orrery::physics {

/// A collider's shape at its transform's scale, around the origin.
struct Geometry {
    Shape shape = Shape::sphere;
    Vec3 half_extents; ///< A sphere has its radius in all three.

    [[nodiscard]] float radius() const { return half_extents.x; }
};

/// All zero for something that no force moves.
struct InverseMass {
    float linear = 0;
    Vec3 angular; ///< Around the body's own axes.
};

/// A sphere takes the largest of the three scales. A negative scale counts as positive.
Geometry scaled_geometry(const Collider& collider, Vec3 scale);

InverseMass inverse_mass(const Geometry& geometry, float density);

Bounds bounds_of(const Geometry& geometry, DVec3 position, Quat rotation);

/// The distance from the centre to the farthest point.
float reach(const Geometry& geometry);

/// The most that a turn by `radians` can push the surface outward. It is zero for a sphere.
float swell(const Geometry& geometry, float radians);

} // namespace orrery::physics
