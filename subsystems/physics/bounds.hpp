#pragma once

#include <orrery/math.hpp>

#include <algorithm>

namespace orrery::physics {

/// A box along the world's axes. It is in doubles, so it is as tight far from the origin as near.
struct Bounds {
    DVec3 low;
    DVec3 high;

    friend constexpr bool operator==(const Bounds&, const Bounds&) = default;
};

/// Bounds that only touch overlap too.
constexpr bool overlap(const Bounds& a, const Bounds& b) {
    return std::max({a.low.x - b.high.x, a.low.y - b.high.y, a.low.z - b.high.z, b.low.x - a.high.x,
                     b.low.y - a.high.y, b.low.z - a.high.z}) <= 0;
}

constexpr Bounds merge(const Bounds& a, const Bounds& b) {
    return {
        {std::min(a.low.x, b.low.x), std::min(a.low.y, b.low.y), std::min(a.low.z, b.low.z)},
        {std::max(a.high.x, b.high.x), std::max(a.high.y, b.high.y), std::max(a.high.z, b.high.z)}};
}

constexpr bool contains(const Bounds& outer, const Bounds& inner) {
    return merge(outer, inner) == outer;
}

constexpr Bounds inflate(const Bounds& bounds, double margin) {
    const DVec3 step{margin, margin, margin};
    return {bounds.low - step, bounds.high + step};
}

/// All that `bounds` covers on its way along `travel`.
constexpr Bounds sweep(const Bounds& bounds, Vec3 travel) {
    return merge(bounds, {bounds.low + widen(travel), bounds.high + widen(travel)});
}

constexpr double half_area(const Bounds& bounds) {
    const DVec3 size = bounds.high - bounds.low;
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

} // namespace orrery::physics
