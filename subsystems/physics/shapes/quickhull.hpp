#pragma once

#include "bounds.hpp"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace orrery::physics {

/// A closed convex surface. Its triangles run counter-clockwise from outside.
struct HullTriangles {
    std::vector<DVec3> vertices; ///< Those that no triangle uses lie inside.
    std::vector<std::array<std::uint32_t, 3>> triangles;
    double tolerance = 0; ///< A distance too small to be a feature of the shape.
};

/// Adds the point that lies farthest outside, until none does or there are `max_vertices`. Throws
/// if the points are flat.
HullTriangles quickhull(std::span<const Vec3> points, std::uint32_t max_vertices);

} // namespace orrery::physics
