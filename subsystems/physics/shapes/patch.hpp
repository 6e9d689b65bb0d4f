// From the normal of a contact to its points.
#pragma once

#include "casts.hpp"
#include "convex.hpp"

namespace orrery::physics {

struct PatchPoint {
    Vec3 anchor;
    float separation = 0;
    std::uint16_t feature = 0;
    bool is_corner = false; ///< Of the second shape.
};

using Patch = FixedList<PatchPoint, 2 * max_hull_vertices>;

/// Adds the corners of the area in which the shapes face each other along the normal of `gap`, if
/// there is one. `part` tells apart the features of different triangles.
void clip_faces(const Convex& a, const Convex& b, Vec3 offset, const SurfaceHit& gap,
                std::uint32_t part, Patch& patch);

/// The same, but it always holds a point as deep as `gap`.
void find_patch(const Convex& a, const Convex& b, Vec3 offset, const SurfaceHit& gap,
                std::uint32_t part, Patch& patch);

/// Moves to the front the deepest point and up to three more that span the most area, and returns
/// how many. Points within `slack` of each other count as one.
std::uint32_t choose_points(std::span<PatchPoint> points, Vec3 normal, float slack);

/// Chooses the points, and makes their features distinct.
void fill_manifold(std::span<PatchPoint> points, Vec3 normal, float slack, Manifold& manifold);

} // namespace orrery::physics
