// The nearest point that a few planes allow.
#pragma once

#include <orrery/math.hpp>

#include <optional>
#include <span>

namespace orrery::character {

/// The points whose dot product with `normal` is `least` or more.
struct HalfSpace {
    Vec3 normal;
    float least = 0;
};

/// The point of all the half spaces that is nearest to `target`, if they share any. Distance along
/// `easy`, which has length one or zero, counts for next to nothing.
std::optional<Vec3> nearest_within(std::span<const HalfSpace> spaces, Vec3 target, Vec3 easy = {});

} // namespace orrery::character
