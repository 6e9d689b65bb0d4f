#pragma once

#include "convex.hpp"

namespace orrery::physics {

/// The shortest line between the cores of two shapes.
struct CoreGap {
    DVec3 point;         ///< On the first.
    DVec3 normal;        ///< Toward the second.
    double distance = 0; ///< If it is zero they overlap, and the normal means nothing.
    double fraction = 0; ///< Of the travel, at which they are nearest.
};

/// `b` lies at `offset`, and covers all the way from there along `travel`.
CoreGap core_gap(const Convex& a, const Convex& b, DVec3 offset, DVec3 travel = {});

} // namespace orrery::physics
