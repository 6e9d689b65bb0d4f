// A sphere against a sphere or a box, in closed form.
#include "pairs.hpp"

namespace orrery::physics {
namespace {

/// Below this distance an offset is too short to give a direction.
constexpr float least_centre_distance = 1e-9F;

std::uint32_t single_point(Vec3 normal, Vec3 anchor, float separation, Manifold& manifold) {
    restart(manifold, normal);
    manifold.add({anchor, separation}, 1);
    return 1;
}

/// The offset at which two spheres first touch, or else are nearest.
Vec3 offset_at_meeting(const Encounter& encounter, float radii) {
    const DVec3 offset = widen(encounter.offset);
    const DVec3 travel = widen(encounter.travel);
    const double square = dot(travel, travel);
    const double middle = -dot(offset, travel) / square;
    const DVec3 nearest = offset + travel * middle;
    const double chord = std::max(double{radii} * radii - dot(nearest, nearest), 0.0);
    return narrow(offset + travel * std::min(middle - std::sqrt(chord / square), 1.0));
}

/// Whether a sphere that is beside an edge or a corner stays clear of one face's plane all tick.
bool skims_rim(Vec3 half, float radius, Vec3 start, Vec3 travel) {
    const Vec3 side{std::copysign(1.0F, start.x), std::copysign(1.0F, start.y),
                    std::copysign(1.0F, start.z)};
    const Vec3 now = start * side - half;
    const Vec3 least = lowest(now, now + travel * side);
    return std::max({least.x, least.y, least.z}) > radius * (1 - skimming_depth);
}

/// The centre is inside, and leaves by the nearest face.
std::uint32_t leave_box(Vec3 half, const Mat3& axes, Vec3 centre, float radius,
                        Manifold& manifold) {
    const Vec3 depths = half - absolute(centre);
    const float depth = std::min({depths.x, depths.y, depths.z});
    Vec3 axis{0, 0, 1};
    if (depth == depths.y) {
        axis = up;
    } else if (depth == depths.x) {
        axis = right;
    }
    const Vec3 normal = dot(centre, axis) < 0 ? -axis : axis;
    return single_point(axes * normal, axes * (centre + normal * depth), -depth - radius, manifold);
}

int count_nonzero(Vec3 v) {
    return (v.x != 0 ? 1 : 0) + (v.y != 0 ? 1 : 0) + (v.z != 0 ? 1 : 0);
}

} // namespace

std::uint32_t collide_spheres(float radius_a, float radius_b, const Encounter& encounter,
                              Manifold& manifold) {
    const auto& [offset, travel, margin] = encounter;
    const float radii = radius_a + radius_b;
    const float square = dot(offset, offset);
    const float distance = std::sqrt(square);
    if (square - closing_along(travel, offset) > (radii + margin) * distance) {
        return 0;
    }

    const Vec3 normal = distance > least_centre_distance ? offset / distance : up;
    if (!needs_cast(travel, normal, distance - radii,
                    short_travel * std::min(radius_a, radius_b))) {
        return single_point(normal, normal * radius_a, distance - radii, manifold);
    }

    const Vec3 then = offset_at_meeting(encounter, radii);
    if (length(then) > radii * (1 + preference) + margin) {
        return 0;
    }
    const Vec3 meeting = normalize(then);
    const float separation = dot(offset, meeting) - radii;
    const Vec3 anchor =
        radius_a < radius_b ? meeting * radius_a : offset - meeting * (radius_b + separation);
    return single_point(meeting, anchor, separation, manifold);
}

std::uint32_t collide_box_and_sphere(const Posed& box, const Posed& sphere,
                                     const Encounter& encounter, Manifold& manifold) {
    const Vec3 half = box.geometry.half_extents;
    const float radius = sphere.geometry.radius();
    const Mat3 axes = axes_of(box.rotation);
    const auto [centre, travel, margin] = seen_from(axes, encounter);
    const Vec3 nearest = clamp_parts(centre, half);
    const Vec3 away = centre - nearest;
    const float square = dot(away, away);
    const float distance = std::sqrt(square);
    if (square - closing_along(travel, away) > (radius + margin) * distance) {
        return 0;
    }
    if (distance <= least_centre_distance) {
        return leave_box(half, axes, centre, radius, manifold);
    }

    const float gap = distance - radius;
    const bool over_face = count_nonzero(away) == 1;
    const Vec3 normal = away / distance;
    if (!over_face && (gap > 0 || rolls_toward(travel, normal, radius)) &&
        skims_rim(half, radius, centre, travel)) {
        return 0;
    }
    if (needs_cast(travel, normal, gap, short_travel * radius)) {
        const Vec3 landing = centre + travel * (gap / closing_along(travel, normal));
        if (!over_face || count_nonzero(landing - clamp_parts(landing, half)) > 1) {
            return collide_convex(box, sphere, encounter, manifold);
        }
    }
    return single_point(axes * normal, axes * nearest, gap, manifold);
}

} // namespace orrery::physics
