// The narrow phase: where two shapes touch, or are about to.
#pragma once

#include "geometry.hpp"

#include <array>
#include <cstdint>
#include <span>

namespace orrery::physics {

inline constexpr std::uint32_t max_manifold_points = 4;

struct ManifoldPoint {
    Vec3 anchor;          ///< On the surface of the first shape, from its centre.
    float separation = 0; ///< Along the normal to the second shape; negative where they overlap.

    /// Names the corners, edges and faces that meet here, so the next tick can find the point
    /// again.
    std::uint32_t feature = 0;
};

struct Manifold {
    Vec3 normal; ///< From the first shape to the second.
    std::uint32_t count = 0;
    std::array<ManifoldPoint, max_manifold_points> storage;

    [[nodiscard]] std::span<const ManifoldPoint> points() const { return {storage.data(), count}; }
    void add(const ManifoldPoint& point) { storage[count++] = point; }
};

/// Where a second shape is, as seen from a first that lies unturned at the origin.
struct RelativePose {
    Vec3 position;
    Quat rotation;
};

/// The points at which the shapes are at most `margin` apart. `offset` leads from the centre of `a`
/// to that of `b`; it and the result are along the world's axes.
Manifold collide(const Geometry& a, Quat rotation_a, const Geometry& b, Quat rotation_b,
                 Vec3 offset, float margin);

/// The same for two boxes, with the result along the axes of the first.
Manifold collide_boxes(Vec3 half_a, Vec3 half_b, const RelativePose& pose, float margin);

} // namespace orrery::physics
