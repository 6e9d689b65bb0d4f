// What a mesh and a height field have in common: triangles that know their neighbours.
#pragma once

#include "bounds.hpp"

#include <orrery/abi/heightfield.h>

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

namespace orrery::physics {

/// A height field is solid for this far beneath its surface.
inline constexpr float height_field_depth = 0.5F;

struct Triangle {
    std::array<Vec3, 3> corners;
    std::array<std::uint32_t, 3> vertices{};
    std::uint32_t number = 0;
};

/// A stretch of a sweep, in multiples of its direction.
struct Interval {
    double enter = 0;
    double leave = 0;

    [[nodiscard]] bool empty() const { return !(enter <= leave); }

    /// Keeps the part in which `start + speed * t` lies from `low` to `high`.
    void confine(double start, double speed, double low, double high) {
        if (speed != 0) {
            const double first = (low - start) / speed;
            const double second = (high - start) / speed;
            enter = std::max(enter, std::min(first, second));
            leave = std::min(leave, std::max(first, second));
        } else if (start < low || start > high) {
            leave = -1;
        }
    }
};

/// A box that moves by up to `limit` times `direction`.
struct Sweep {
    DVec3 start;
    DVec3 half;
    DVec3 direction;
    double limit = 0;

    /// Of a shape that has `bounds` around `position`, with room for rounding.
    static Sweep of(const Bounds& bounds, Vec3 position, Vec3 direction, float limit);

    [[nodiscard]] Interval within(const Bounds& bounds) const {
        const DVec3 low = widen(bounds.low) - half;
        const DVec3 high = widen(bounds.high) + half;
        Interval interval{0, limit};
        interval.confine(start.x, direction.x, low.x, high.x);
        interval.confine(start.y, direction.y, low.y, high.y);
        interval.confine(start.z, direction.z, low.z, high.z);
        return interval;
    }
};

constexpr Bounds bounds_of(const std::array<Vec3, 3>& corners) {
    return {lowest(corners[0], lowest(corners[1], corners[2])),
            highest(corners[0], highest(corners[1], corners[2]))};
}

class Surface {
public:
    /// Pass a lambda through `std::cref`, and nothing is allocated.
    using Visitor = std::function<void(const Triangle&)>;

    virtual ~Surface() = default;

    /// Visits the triangles whose bounds the sweep meets, roughly the nearest first. The visitor
    /// may lower the sweep's limit.
    virtual void walk(const Sweep& sweep, const Visitor& visit) const = 0;

    /// Visits the triangles that share a vertex.
    virtual void around(std::uint32_t vertex, const Visitor& visit) const = 0;

    /// How many triangles it has, and about how much memory it takes.
    [[nodiscard]] virtual std::size_t size() const = 0;
    [[nodiscard]] virtual std::size_t bytes() const = 0;

    void each(const Visitor& visit) const;

    /// Whether `point` is on an edge or a corner of `triangle` from which a neighbour rises along
    /// `normal`. Then that is a normal of the lone triangle, but not of the surface.
    [[nodiscard]] bool hides(const Triangle& triangle, Vec3 point, Vec3 normal) const;
};

/// `corners` has three for each triangle. Throws if none has an area.
std::unique_ptr<const Surface> make_triangle_mesh(std::span<const Vec3> corners);

/// A negative part of `half_extents` mirrors it.
std::unique_ptr<const Surface> make_height_field(const orr_heightfield& field, Vec3 half_extents);

} // namespace orrery::physics
