#pragma once

#include "colours.hpp"
#include "shapes/collide.hpp"
#include "world/object.hpp"

#include <array>
#include <cstdint>

namespace orrery::physics {

/// One manifold of two solid colliders that touch, or may within this tick. The solver loads it
/// four floats at a time, so each vector is followed by the number that travels with it.
struct alignas(16) Contact {
    static constexpr std::uint32_t no_row = UINT32_MAX;

    Vec3 normal{0, 1, 0};
    float point_count = 0; ///< Zero if a hook has disabled it.
    Vec3 offset;           ///< From the centre of mass of the body of `a` to that of `b`.
    float friction = 0;
    Vec3 surface_velocity; ///< That of `b`, less that of `a`.
    float restitution = 0;

    std::array<std::uint16_t, max_manifold_points> features{};
    std::uint32_t index_a = 0; ///< The bodies' `Object::index`.
    std::uint32_t index_b = 0;

    const Object* a = nullptr; ///< Null in a lane that is not used.
    const Object* b = nullptr;
    ContactRecord* record = nullptr; ///< Open for writing.
    std::uint32_t row = no_row;
    std::uint8_t manifold = 0;
    std::uint8_t colour = no_colour;
    std::uint8_t count = 0; ///< Of points, whatever a hook has done.
    bool alone = true;      ///< Both shapes are convex, so the pair has no other manifold.

    /// Their anchors are from the centre of mass of the body of `a`.
    std::array<ManifoldPoint, max_manifold_points> points;

    [[nodiscard]] const ManifoldPoint& deepest() const {
        return *std::ranges::min_element(std::span(points).first(count), {},
                                         &ManifoldPoint::separation);
    }
};

inline constexpr Contact no_contact;

} // namespace orrery::physics
