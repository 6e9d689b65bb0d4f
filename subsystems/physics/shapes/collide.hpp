// The narrow phase: where two shapes touch, or are about to.
#pragma once

#include "geometry.hpp"

#include <array>
#include <cstdint>
#include <span>

namespace orrery::physics {

inline constexpr std::uint32_t max_manifold_points = 4;

/// Two convex shapes have one. Against a mesh, there is one for each distinct normal.
inline constexpr std::uint32_t max_manifolds = 8;

struct ManifoldPoint {
    Vec3 anchor;          ///< On the surface of the first shape, from its origin.
    float separation = 0; ///< Along the normal to the second shape; negative where they overlap.
};

struct Manifold {
    Vec3 normal; ///< From the first shape to the second.
    std::uint32_t count = 0;
    std::array<ManifoldPoint, max_manifold_points> storage;

    /// Each names the corners, edges and faces that meet at a point, so that the next tick can find
    /// it again. Those of points that are not there are zero.
    std::array<std::uint16_t, max_manifold_points> features{};

    [[nodiscard]] std::span<const ManifoldPoint> points() const { return {storage.data(), count}; }

    void add(const ManifoldPoint& point, std::uint16_t feature = 0) {
        features[count] = feature;
        storage[count++] = point;
    }
};

/// A shape, and how it is turned.
struct Posed {
    const Geometry& geometry;
    Quat rotation;
};

/// How a second shape lies and moves in relation to a first, along the world's axes.
struct Encounter {
    Vec3 offset;      ///< From the first's origin to the second's.
    Vec3 travel;      ///< What this tick would add to `offset`.
    float margin = 0; ///< How much more than that a gap may close.
};

/// Writes the manifolds, each with at least one point, and returns how many. One of the shapes must
/// be convex. Their order changes as little as it can from one tick to the next.
///
/// A point is kept if its gap is within the margin plus what the travel closes along the normal. It
/// is speculative: the solver lets the gap close and no more. So that it cannot be a ghost, shapes
/// that would pass each other get no point beyond the margin, those that would meet far from their
/// nearest points get the normal of that meeting, and nothing catches on the seams of flush boxes
/// or on a mesh's inner edges.
std::uint32_t collide(const Posed& a, const Posed& b, const Encounter& encounter,
                      std::span<Manifold, max_manifolds> manifolds);

} // namespace orrery::physics
