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

/// How a second shape lies and moves in relation to a first.
struct Encounter {
    Vec3 offset;      ///< From the first's centre to the second's.
    Vec3 travel;      ///< What this tick would add to `offset`.
    float margin = 0; ///< Points that are farther apart are of no interest.
};

/// A shape that dips below the plane of a box's face by less than this part of the smallest half
/// extent is only skimming it. Its contact with that face's rim is left out, or it would trip on
/// the seams of a tiled floor.
inline constexpr float skimming_depth = 0.005F;

/// The encounter and the result are along the world's axes.
Manifold collide(const Geometry& a, Quat rotation_a, const Geometry& b, Quat rotation_b,
                 const Encounter& encounter);

/// The same for two boxes, with everything along the axes of the first.
Manifold collide_boxes(Vec3 half_a, Vec3 half_b, Quat rotation_b, const Encounter& encounter);

} // namespace orrery::physics
