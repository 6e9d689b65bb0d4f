// Gaps and casts against one collider, on Bullet's GJK. All of it may run on any thread.
#pragma once

#include "shapes.hpp"

#include <optional>

namespace orrery::bullet {

struct Posed {
    const Geometry& geometry;
    btTransform pose;
};

struct Meeting {
    btVector3 point;  ///< On the target.
    btVector3 normal; ///< Out of the target.
    double distance = 0;
};

struct Way {
    btVector3 direction; ///< Of length one.
    double distance = 0;
};

/// The gap to a convex shape, or minus the depth of their overlap; nothing if it is above `most`.
std::optional<Meeting> find_gap(const Posed& target, const btConvexShape& shape,
                                const btTransform& pose, double most);

/// How far a convex shape goes until it touches the target. What it moves out of is no hit.
std::optional<Meeting> cast_shape(const Posed& target, const btConvexShape& shape,
                                  const btTransform& pose, const Way& way);

std::optional<Meeting> cast_ray(const Posed& target, const btVector3& origin, const Way& way);

} // namespace orrery::bullet
