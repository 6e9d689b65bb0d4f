#include "geometry.hpp"

#include <orrery/error.hpp>

namespace orrery::physics {

MassProperties mass_properties(const Geometry& geometry) {
    const Vec3 half = geometry.half_extents;
    const Vec3 square = half * half;
    const bool sphere = geometry.shape == Shape::sphere;
    const Vec3 sums{square.y + square.z, square.z + square.x, square.x + square.y};
    return {(sphere ? 4 * pi / 3 : 8) * half.x * half.y * half.z,
            {},
            diagonal(sums / (sphere ? 5.0F : 3.0F))};
}

Bounds bounds_of(const Geometry& geometry, Quat rotation) {
    Vec3 half = geometry.half_extents;
    if (geometry.shape == Shape::box) {
        const Mat3 axes = axes_of(rotation);
        half = Mat3{absolute(axes.x), absolute(axes.y), absolute(axes.z)} * half;
    }
    return {-half, half};
}

float reach(const Geometry& geometry) {
    return geometry.shape == Shape::sphere ? geometry.radius() : length(geometry.half_extents);
}

Ball core_of(const Geometry& geometry) {
    const Vec3 half = geometry.half_extents;
    return {{}, std::min({half.x, half.y, half.z})};
}

void each_line(const Geometry& geometry, const std::function<void(Vec3, Vec3)>& visit) {
    const Mat3 axes = diagonal(geometry.half_extents);
    for (const Vec3 axis : {axes.x, axes.y, axes.z}) {
        visit(-axis, axis);
    }
}

void each_triangle(const Geometry& /*geometry*/,
                   const std::function<void(const std::array<Vec3, 3>&)>& /*visit*/) {
    throw Error("spheres and boxes have no triangles");
}

} // namespace orrery::physics
