#include "sight.hpp"

#include <algorithm>
#include <array>

namespace orrery::studio {
namespace {

DVec3 in_view_axes(const Sight& sight, DVec3 point) {
    return inverse(sight.rotation) * (point - sight.eye);
}

double metres_per_unit_at(const Sight& sight, double ahead) {
    const double shown =
        sight.is_orthographic() ? sight.height : 2 * ahead * std::tan(sight.field_of_view / 2.0);
    return shown / sight.size.y;
}

Spot spot_of(const Sight& sight, DVec3 local) {
    const double scale = 1 / metres_per_unit_at(sight, -local.z);
    return sight.middle() +
           Spot{static_cast<float>(local.x * scale), static_cast<float>(-local.y * scale)};
}

/// How far a point is inside the near plane and each side of the picture.
std::array<double, 5> clearances(const Sight& sight, DVec3 local) {
    const double half = metres_per_unit_at(sight, -local.z) / 2;
    const double wide = half * sight.size.x;
    const double high = half * sight.size.y;
    return {-local.z - sight.near_distance, wide - local.x, wide + local.x, high - local.y,
            high + local.y};
}

} // namespace

std::optional<DVec3> SightLine::meet(DVec3 point, DVec3 normal) const {
    const double slope = dot(direction, normal);
    if (std::abs(slope) < 0.005) {
        return std::nullopt;
    }
    const double distance = dot(point - origin, normal) / slope;
    return distance > 0 ? std::optional(origin + direction * distance) : std::nullopt;
}

bool Sight::holds(Spot spot) const {
    const Spot from_corner = spot - corner;
    return from_corner.x >= 0 && from_corner.y >= 0 && from_corner.x < size.x &&
           from_corner.y < size.y;
}

std::optional<Spot> Sight::project(DVec3 point) const {
    const DVec3 local = in_view_axes(*this, point);
    return -local.z >= near_distance ? std::optional(spot_of(*this, local)) : std::nullopt;
}

std::optional<std::pair<Spot, Spot>> Sight::project(DVec3 from, DVec3 to) const {
    from = in_view_axes(*this, from);
    to = in_view_axes(*this, to);
    const std::array starts = clearances(*this, from);
    const std::array ends = clearances(*this, to);
    double first = 0;
    double last = 1;
    for (std::size_t side = 0; side < starts.size(); ++side) {
        const double start = starts[side];
        const double end = ends[side];
        if (!std::isfinite(start - end) || (start < 0 && end < 0)) {
            return std::nullopt;
        }
        first = start < 0 ? std::max(first, start / (start - end)) : first;
        last = end < 0 ? std::min(last, start / (start - end)) : last;
    }
    if (first > last) {
        return std::nullopt;
    }
    return std::pair(spot_of(*this, from + (to - from) * first),
                     spot_of(*this, from + (to - from) * last));
}

SightLine Sight::line_through(Spot spot) const {
    const Spot offset = spot - middle();
    const DVec3 aside = rotation * DVec3{offset.x, -offset.y, 0} * metres_per_unit_at(*this, 1);
    const DVec3 ahead = rotation * widen(forward);
    return is_orthographic() ? SightLine{eye + aside, normalize(ahead)}
                             : SightLine{eye, normalize(ahead + aside)};
}

DVec3 Sight::direction_to_eye(DVec3 point) const {
    return normalize(is_orthographic() ? rotation * unit_axis(2) : eye - point);
}

double Sight::metres_per_unit(DVec3 point) const {
    return metres_per_unit_at(*this,
                              std::max<double>(-in_view_axes(*this, point).z, near_distance));
}

} // namespace orrery::studio
