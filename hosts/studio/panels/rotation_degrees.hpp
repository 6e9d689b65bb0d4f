// Rotations as a scene's `euler_degrees`: around Z, then X, then Y.
#pragma once

#include <orrery/math.hpp>

#include <array>

namespace orrery::studio {

using Degrees = std::array<double, 3>;

Quat rotation_of(const Degrees& degrees);

/// Many triples give one rotation. This is `last` while that still does, so that the angles stay as
/// they were typed. Otherwise it is the one with X within 90 degrees, to a thousandth.
Degrees degrees_of(Quat rotation, const Degrees& last);

} // namespace orrery::studio
