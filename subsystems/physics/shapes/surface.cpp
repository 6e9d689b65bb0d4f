#include "surface.hpp"

namespace orrery::physics {
namespace {

/// The sine of the least slope that counts as rising.
constexpr float least_rise = 2e-3F;

/// The most that rounding can have moved a point.
float rounding_at(Vec3 point) {
    return 1e-5F + 1e-6F * dot(absolute(point), all_parts(1));
}

} // namespace

Sweep Sweep::of(const Bounds& bounds, Vec3 position, Vec3 direction, float limit) {
    const Vec3 half = (bounds.high - bounds.low) / 2;
    return {widen(position) + widen(bounds.low + half),
            widen(half + all_parts(rounding_at(absolute(position) + half))), widen(direction),
            limit};
}

void Surface::each(const Visitor& visit) const {
    walk({.half = widen(all_parts(std::numeric_limits<float>::max()))}, visit);
}

bool Surface::hides(const Triangle& triangle, Vec3 point, Vec3 normal) const {
    const auto rises = [&](std::uint32_t corner, std::uint32_t other) {
        bool found = false;
        const auto look = [&](const Triangle& neighbour) {
            if (neighbour.number == triangle.number ||
                std::ranges::count(neighbour.vertices, triangle.vertices[other]) == 0) {
                return;
            }
            const Vec3 edge = normalize(triangle.corners[other] - triangle.corners[corner]);
            for (std::uint32_t i = 0; i < 3; ++i) {
                const Vec3 spoke = neighbour.corners[i] - triangle.corners[corner];
                const Vec3 away = spoke - edge * dot(spoke, edge);
                found = found || (neighbour.vertices[i] != triangle.vertices[other] &&
                                  dot(away, normal) > least_rise * length(away));
            }
        };
        around(triangle.vertices[corner], std::cref(look));
        return found;
    };

    const float near = rounding_at(point);
    for (std::uint32_t i = 0; i < 3; ++i) {
        if (length(point - triangle.corners[i]) <= near) {
            return rises(i, i);
        }
    }
    for (std::uint32_t i = 0; i < 3; ++i) {
        const std::uint32_t next = (i + 1) % 3;
        const DVec3 from = widen(triangle.corners[i]);
        const DVec3 edge = widen(triangle.corners[next]) - from;
        if (length(cross(widen(point) - from, edge)) <= near * length(edge) && rises(i, next)) {
            return true;
        }
    }
    return false;
}

} // namespace orrery::physics
