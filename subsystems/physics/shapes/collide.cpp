#include "pairs.hpp"

#include "matrix.hpp"

namespace orrery::physics {
namespace {

/// Below this distance an offset is too short to give a direction.
constexpr float least_distance = 1e-9F;

Manifold single_point(Vec3 normal, Vec3 anchor, float separation, float margin) {
    Manifold manifold{.normal = normal};
    if (separation <= margin) {
        manifold.add({anchor, separation});
    }
    return manifold;
}

Manifold collide_spheres(float radius_a, float radius_b, Vec3 offset, float margin) {
    const float distance = length(offset);
    const Vec3 normal = distance > least_distance ? offset / distance : up;
    return single_point(normal, normal * radius_a, distance - radius_a - radius_b, margin);
}

/// Whether a sphere that is beside an edge or a corner stays clear of one face's plane all tick.
bool skims_rim(Vec3 half, float radius, const Encounter& encounter) {
    const Vec3 start = encounter.offset;
    const Vec3 side{start.x < 0 ? -1.0F : 1, start.y < 0 ? -1.0F : 1, start.z < 0 ? -1.0F : 1};
    const Vec3 now = start * side - half;
    const Vec3 later = now + encounter.travel * side;
    const std::array outside{now.x > 0, now.y > 0, now.z > 0};
    return std::ranges::count(outside, true) > 1 &&
           std::max({std::min(now.x, later.x), std::min(now.y, later.y),
                     std::min(now.z, later.z)}) > radius * (1 - skimming_depth);
}

/// Along the axes of the box.
Manifold collide_box_and_sphere(Vec3 half, float radius, const Encounter& encounter) {
    const Vec3 centre = encounter.offset;
    const float margin = encounter.margin;
    const Vec3 nearest = clamp_parts(centre, half);
    const float distance = length(centre - nearest);
    if (distance > radius && skims_rim(half, radius, encounter)) {
        return {};
    }
    if (distance > least_distance) {
        return single_point((centre - nearest) / distance, nearest, distance - radius, margin);
    }

    // The centre is inside, and leaves by the nearest face.
    const Vec3 depths = half - absolute(centre);
    const float depth = std::min({depths.x, depths.y, depths.z});
    Vec3 axis{0, 0, 1};
    if (depth == depths.y) {
        axis = up;
    } else if (depth == depths.x) {
        axis = right;
    }
    const Vec3 normal = dot(centre, axis) < 0 ? -axis : axis;
    return single_point(normal, centre + normal * depth, -depth - radius, margin);
}

void rotate(Manifold& manifold, Quat rotation) {
    manifold.normal = rotation * manifold.normal;
    for (ManifoldPoint& point : std::span(manifold.storage.data(), manifold.count)) {
        point.anchor = rotation * point.anchor;
    }
}

/// Makes the second shape, whose centre is at `offset`, the first.
void swap_shapes(Manifold& manifold, Vec3 offset) {
    for (ManifoldPoint& point : std::span(manifold.storage.data(), manifold.count)) {
        point.anchor += manifold.normal * point.separation - offset;
    }
    manifold.normal = -manifold.normal;
}

Manifold collide_box_with(Vec3 half, Quat rotation, const Geometry& other, Quat other_rotation,
                          const Encounter& encounter) {
    const Quat to_box = inverse(rotation);
    const Encounter local{to_box * encounter.offset, to_box * encounter.travel, encounter.margin};
    Manifold manifold =
        other.shape == Shape::sphere
            ? collide_box_and_sphere(half, other.radius(), local)
            : collide_boxes(half, other.half_extents, to_box * other_rotation, local);
    if (manifold.count > 0) {
        rotate(manifold, rotation);
    }
    return manifold;
}

Manifold collide_pair(const Geometry& a, Quat rotation_a, const Geometry& b, Quat rotation_b,
                      const Encounter& encounter) {
    if (a.shape == Shape::box) {
        return collide_box_with(a.half_extents, rotation_a, b, rotation_b, encounter);
    }
    if (b.shape == Shape::sphere) {
        return collide_spheres(a.radius(), b.radius(), encounter.offset, encounter.margin);
    }
    const Encounter reversed{-encounter.offset, -encounter.travel, encounter.margin};
    Manifold manifold = collide_box_with(b.half_extents, rotation_b, a, rotation_a, reversed);
    swap_shapes(manifold, reversed.offset);
    return manifold;
}

} // namespace

std::uint32_t collide(const Posed& a, const Posed& b, const Encounter& encounter,
                      std::span<Manifold, max_manifolds> manifolds) {
    const Manifold all = collide_pair(
        a.geometry, a.rotation, b.geometry, b.rotation,
        {encounter.offset, encounter.travel, encounter.margin + length(encounter.travel)});
    const float reach = encounter.margin + std::max(-dot(encounter.travel, all.normal), 0.0F);
    manifolds[0] = {.normal = all.normal};
    for (std::uint32_t i = 0; i < all.count; ++i) {
        if (all.storage[i].separation <= reach) {
            manifolds[0].add(all.storage[i], all.features[i]);
        }
    }
    return manifolds[0].count > 0 ? 1 : 0;
}

} // namespace orrery::physics
