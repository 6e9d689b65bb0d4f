#pragma once

#include "convex.hpp"

#include <vector>

namespace orrery::physics {

struct Hull {
    std::vector<Vec3> vertices;
    std::vector<Face> faces;
    std::vector<std::uint8_t> loops;
    std::vector<Edge> edges;
    MassProperties mass;
    Ball core;
};

/// The hull of `points`, stretched by a positive `scale`. Throws if it is flat.
Hull make_hull(std::span<const Vec3> points, DVec3 scale);

} // namespace orrery::physics
