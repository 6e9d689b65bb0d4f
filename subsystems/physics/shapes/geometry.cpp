#include "geometry.hpp"

#include "shape_data.hpp"

namespace orrery::physics {
namespace {

/// A cylinder and the two halves of a ball.
MassProperties capsule_mass(float radius, float half_height) {
    const float square = radius * radius;
    const float length = 2 * half_height + 4 * radius / 3;
    const float cylinder = 2 * half_height / length;
    const float caps = 4 * radius / 3 / length;
    const float along = square * (cylinder / 2 + caps * 2 / 5);
    const float across = cylinder * (square / 4 + half_height * half_height / 3) +
                         caps * (square * 2 / 5 + half_height * (half_height + radius * 3 / 4));
    return {pi * square * length, {}, diagonal({across, along, across})};
}

} // namespace

MassProperties mass_properties(const Geometry& geometry) {
    const Vec3 half = geometry.half_extents;
    if (geometry.data) {
        return geometry.data->hull.mass;
    }
    if (geometry.shape == Shape::capsule) {
        return capsule_mass(half.x, half.y);
    }

    // Around x, a box has m (y² + z²) / 3 and an ellipsoid m (y² + z²) / 5.
    const bool sphere = geometry.shape == Shape::sphere;
    const Vec3 square = half * half;
    const Vec3 sums{square.y + square.z, square.z + square.x, square.x + square.y};
    return {(sphere ? 4 * pi / 3 : 8) * half.x * half.y * half.z,
            {},
            diagonal(sums / (sphere ? 5.0F : 3.0F))};
}

Bounds bounds_of(const Geometry& geometry, Quat rotation) {
    Vec3 half = geometry.half_extents;
    if (geometry.shape == Shape::sphere) {
        return {-half, half};
    }

    const Mat3 axes = axes_of(rotation);
    const Mat3 spans{absolute(axes.x), absolute(axes.y), absolute(axes.z)};
    if (!geometry.data) {
        half = geometry.shape == Shape::box ? spans * half : spans.y * half.y + all_parts(half.x);
        return {-half, half};
    }
    if (geometry.shape == Shape::hull) {
        Bounds bounds;
        for (const Vec3 vertex : geometry.data->hull.vertices) {
            bounds = merge(bounds, {axes * vertex, axes * vertex});
        }
        return bounds;
    }
    const auto [low, high] = geometry.data->bounds;
    const Vec3 centre = axes * ((low + high) / 2);
    half = spans * ((high - low) / 2);
    return {centre - half, centre + half};
}

float reach(const Geometry& geometry) {
    switch (geometry.shape) {
    case Shape::sphere:
        return geometry.radius();
    case Shape::box:
        return length(geometry.half_extents);
    case Shape::capsule:
        return geometry.radius() + geometry.half_extents.y;
    default:
        return geometry.data->reach;
    }
}

Ball core_of(const Geometry& geometry) {
    const Vec3 half = geometry.half_extents;
    if (geometry.data) {
        return geometry.data->hull.core;
    }
    return {{}, geometry.shape == Shape::box ? std::min({half.x, half.y, half.z}) : half.x};
}

} // namespace orrery::physics
