// Forces and impulses from outside the solver.
#pragma once

#include "activity.hpp"
#include "objects.hpp"

#include <vector>

namespace orrery::physics {

/// What acts on an active body's centre of mass throughout a step.
struct BodyLoad {
    const Object* body = nullptr;
    Vec3 force;
    Vec3 torque;
};

/// Changes a dynamic body's row of `velocity`, and passes over any other.
void give_impulse(const Tables& tables, const Object& body, Vec3 linear, Vec3 angular);

/// Adds to what `take_loads` will give for a body.
void add_force(const Tables& tables, const Object& body, Vec3 force, Vec3 torque);

/// Gives the bodies the impulses in their `force` components, and clears those. Returns whether
/// there were any.
bool take_impulses(const Tables& tables, const Objects& objects);

/// Wakes the bodies on which a force acts, and forgets the forces that last one step.
std::vector<BodyLoad> take_loads(const Tables& tables, const Objects& objects, Activity& activity);

} // namespace orrery::physics
