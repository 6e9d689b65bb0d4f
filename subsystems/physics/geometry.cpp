#include "geometry.hpp"

#include "matrix.hpp"

#include <algorithm>

namespace orrery::physics {
namespace {

// Within these limits a mass, an inertia and their inverses all fit a float.
constexpr float least_half_extent = 1e-4F;
constexpr float most_half_extent = 1e7F;
constexpr float least_mass = 1e-9F;
constexpr float most_mass = 1e15F;

float limit_size(float half_extent) {
    return std::clamp(half_extent, least_half_extent, most_half_extent);
}

} // namespace

Geometry scaled_geometry(const Collider& collider, Vec3 scale) {
    const Vec3 factor = absolute(scale);
    if (collider.shape == Shape::sphere) {
        const float radius = collider.radius * std::max({factor.x, factor.y, factor.z});
        return {Shape::sphere, all_parts(limit_size(radius))};
    }
    const Vec3 half = collider.half_extents * factor;
    return {Shape::box, {limit_size(half.x), limit_size(half.y), limit_size(half.z)}};
}

InverseMass inverse_mass(const Geometry& geometry, float density) {
    const Vec3 half = geometry.half_extents;
    const bool sphere = geometry.shape == Shape::sphere;
    const float volume = (sphere ? 4 * pi / 3 : 8) * half.x * half.y * half.z;
    const float linear = 1 / std::clamp(density * volume, least_mass, most_mass);

    // Around x, a box has m (y² + z²) / 3 and an ellipsoid m (y² + z²) / 5.
    const float factor = (sphere ? 5.0F : 3.0F) * linear;
    const Vec3 square = half * half;
    return {linear,
            {factor / (square.y + square.z), factor / (square.z + square.x),
             factor / (square.x + square.y)}};
}

Bounds bounds_of(const Geometry& geometry, DVec3 position, Quat rotation) {
    Vec3 half = geometry.half_extents;
    if (geometry.shape == Shape::box) {
        const Mat3 axes = axes_of(rotation);
        half = Mat3{absolute(axes.x), absolute(axes.y), absolute(axes.z)} * half;
    }
    return {position - widen(half), position + widen(half)};
}

float reach(const Geometry& geometry) {
    return geometry.shape == Shape::sphere ? geometry.radius() : length(geometry.half_extents);
}

float swell(const Geometry& geometry, float radians) {
    return geometry.shape == Shape::sphere ? 0 : reach(geometry) * std::min(radians, 1.0F);
}

} // namespace orrery::physics
