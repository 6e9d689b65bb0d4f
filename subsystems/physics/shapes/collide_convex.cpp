// Any two convex shapes: find when and how they meet, then the points of that meeting.
#include "distance.hpp"
#include "pairs.hpp"
#include "proximity.hpp"

namespace orrery::physics {
namespace {

/// `a` is the larger, which keeps the rounding of a huge floor out of the work.
std::uint32_t collide_ordered(const Posed& a, const Posed& b, const Encounter& encounter,
                              Manifold& manifold) {
    const Mat3 axes = axes_of(a.rotation);
    const Encounter local = seen_from(axes, encounter);
    const ConvexShape first(a.geometry);
    const ConvexShape second(b.geometry, inverse(a.rotation) * b.rotation);
    const std::optional meeting = find_meeting(first, second, local);
    if (!meeting) {
        return 0;
    }

    Patch patch;
    find_patch(first, second, local.offset + meeting->moved, meeting->gap, 0, patch);
    rewind_patch(patch, *meeting, local);
    if (patch.empty()) {
        return 0;
    }
    fill_manifold(patch, meeting->gap.normal, slack_of(first, second), manifold);
    rotate(manifold, axes);
    return 1;
}

} // namespace

bool skims_rim(const Convex& owner, const Convex& other, const Encounter& encounter, Vec3 nearest,
               Vec3 normal) {
    const float depth = skimming_depth * size_of(owner, other);

    const bool rolls =
        other.radius > 0 && rolls_toward(encounter.travel, normal, size_of(owner, other));
    const float most_alignment = rolls ? 1 - 2e-7F : 0.5F;
    return std::ranges::any_of(owner.faces, [&](const Face& face) {
        const float least = closing_along(encounter.travel, face.normal) - depth;
        return dot(face.normal, normal) < most_alignment &&
               dot(face.normal, nearest) - face.offset > least &&
               gap_above(face, other, encounter.offset) > least;
    });
}

std::optional<Meeting> find_meeting(const Convex& a, const Convex& b, const Encounter& encounter) {
    const auto& [offset, travel, margin] = encounter;
    const auto skims = [&](Vec3 on_a, Vec3 on_b, Vec3 normal) {
        return skims_rim(a, b, encounter, on_b, normal) ||
               skims_rim(b, a, reversed(encounter), on_a - encounter.offset, -normal);
    };
    const SurfaceHit gap = gap_between(a, b, offset);
    if (gap.distance > margin + closing_along(travel, gap.normal) ||
        skims(gap.point, gap.point + gap.normal * gap.distance, gap.normal)) {
        return std::nullopt;
    }

    // Between edges, the least drift can turn the normal by any angle.
    if (!needs_cast(travel, gap.normal, gap.distance, touching)) {
        return Meeting{gap};
    }

    const Vec3 direction = normalize(travel);
    if (const std::optional hit = first_touch(a, b, offset, direction, length(travel))) {
        const Vec3 moved = direction * hit->distance;
        if (skims(hit->point, hit->point - moved, hit->normal)) {
            return std::nullopt;
        }
        return Meeting{{hit->point, hit->normal, 0}, moved};
    }
    const CoreGap pass = core_gap(a, b, widen(offset), widen(travel));
    const auto clearance = static_cast<float>(pass.distance - a.radius - b.radius);
    if (pass.distance == 0) {
        return Meeting{gap};
    }
    if (clearance > margin) {
        return std::nullopt;
    }
    return Meeting{{narrow(pass.point + pass.normal * a.radius), narrow(pass.normal), clearance},
                   narrow(widen(travel) * pass.fraction)};
}

void rewind_patch(Patch& patch, const Meeting& meeting, const Encounter& encounter) {
    const Vec3 normal = meeting.gap.normal;
    const float closed = -dot(meeting.moved, normal);
    const Vec3 aside = meeting.moved + normal * closed;
    const float limit = encounter.margin + closing_along(encounter.travel, normal);
    std::uint32_t count = 0;
    for (PatchPoint point : patch) {
        point.anchor -= aside;
        point.separation += closed;
        if (point.separation <= limit) {
            patch[count++] = point;
        }
    }
    patch.shorten(count);
}

std::uint32_t collide_convex(const Posed& a, const Posed& b, const Encounter& encounter,
                             Manifold& manifold) {
    const float reach_a = reach(a.geometry);
    const float reach_b = reach(b.geometry);
    if (length(encounter.offset) >
        reach_a + reach_b + encounter.margin + length(encounter.travel)) {
        return 0;
    }
    if (reach_a >= reach_b) {
        return collide_ordered(a, b, encounter, manifold);
    }
    if (collide_ordered(b, a, reversed(encounter), manifold) == 0) {
        return 0;
    }
    swap_shapes(manifold, -encounter.offset);
    return 1;
}

} // namespace orrery::physics
