// Gaps, overlaps and casts between two convex shapes. The first lies at the origin.
#pragma once

#include "casts.hpp"
#include "convex.hpp"

namespace orrery::physics {

/// Shapes that are nearer than this touch.
inline constexpr float touching = 2e-5F;

/// The distance is the gap, or minus the depth of the overlap.
SurfaceHit gap_between(const Convex& a, const Convex& b, Vec3 offset);

/// The distance is how far `b` moves before it touches `a`. It is zero if they touch already,
/// whichever way `b` moves.
std::optional<SurfaceHit> first_touch(const Convex& a, const Convex& b, Vec3 offset, Vec3 direction,
                                      float distance);

/// The gap between the plane of a face and a shape at `offset`.
inline float gap_above(const Face& face, const Convex& shape, Vec3 offset) {
    return dot(face.normal, offset) - face.offset - shape.extent(-face.normal);
}

} // namespace orrery::physics
