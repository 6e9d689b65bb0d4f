// Exact questions about one shape, the target. Points are from its origin, and everything is along
// the world's axes.
#pragma once

#include "collide.hpp"

#include <optional>

namespace orrery::physics {

struct SurfaceHit {
    Vec3 point;  ///< On the target.
    Vec3 normal; ///< Out of the target.
    float distance = 0;
};

/// `direction` has length one. A ray that starts inside a convex shape hits it at its own start,
/// with a normal against the direction. Triangles have two sides.
std::optional<SurfaceHit> cast_ray(const Posed& target, Vec3 start, Vec3 direction, float distance);

/// Moves a convex shape from `start` until it touches the target. If they touch or overlap already
/// it hits at distance zero, unless it moves along or out of that contact.
std::optional<SurfaceHit> cast_shape(const Posed& target, const Posed& shape, Vec3 start,
                                     Vec3 direction, float distance);

/// The gap to a convex shape at `offset`, or minus the depth of their overlap; nothing if it is
/// above `margin`. For a mesh or a height field, that of the triangle for which it is least.
std::optional<SurfaceHit> find_gap(const Posed& target, const Posed& shape, Vec3 offset,
                                   float margin);

} // namespace orrery::physics
