// A body's mass and inertia, from those of its colliders.
#pragma once

#include "shapes/matrix.hpp"

#include <orrery/components/physics.hpp>

namespace orrery::physics {

struct Object;

/// Along the body's own axes. It is all zero for something that no force moves. The tensors are for
/// one kilogram, which keeps them within a float's range whatever the mass.
struct BodyMass {
    float kilograms = 0;
    Vec3 centre;
    bool spins_evenly = true; ///< Its inertia is the same around every axis.
    Mat3 inverse_inertia;
    Mat3 inertia;
};

/// How readily an impulse moves a body, along the world's axes.
struct InverseMass {
    Vec3 linear; ///< Zero along the axis that its plane forbids.
    Mat3 angular;
};

/// Of a dynamic body and its parts.
BodyMass weigh(const Object& body);

InverseMass inverse_mass_of(const Object& body);

/// One along each axis that a body of this plane may move along, and zero along the other.
constexpr Vec3 free_axes(Plane plane) {
    return {1, plane == Plane::xz ? 0.0F : 1.0F, plane == Plane::xy ? 0.0F : 1.0F};
}

/// Likewise for the axes that it may turn around.
constexpr Vec3 free_turns(Plane plane) {
    return plane == Plane::none ? all_parts(1) : all_parts(1) - free_axes(plane);
}

} // namespace orrery::physics
