#pragma once

#include "matrix.hpp"

#include <algorithm>
#include <limits>

namespace orrery::physics {

/// A box along the axes. The default is empty: it overlaps nothing, and adds nothing to a merge.
struct Bounds {
    Vec3 low = all_parts(std::numeric_limits<float>::max());
    Vec3 high = all_parts(std::numeric_limits<float>::lowest());

    friend constexpr bool operator==(const Bounds&, const Bounds&) = default;
};

/// Bounds that only touch overlap too.
constexpr bool overlap(const Bounds& a, const Bounds& b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y &&
           b.low.y <= a.high.y && a.low.z <= b.high.z && b.low.z <= a.high.z;
}

constexpr Bounds merge(const Bounds& a, const Bounds& b) {
    return {lowest(a.low, b.low), highest(a.high, b.high)};
}

constexpr Bounds inflate(const Bounds& bounds, float margin) {
    return {bounds.low - all_parts(margin), bounds.high + all_parts(margin)};
}

/// All that `bounds` covers on its way along `travel`.
constexpr Bounds sweep(const Bounds& bounds, Vec3 travel) {
    return {bounds.low + lowest(travel, {}), bounds.high + highest(travel, {})};
}

/// `bounds` moved to `position`, with room for what rounding to floats loses there.
inline Bounds place(const Bounds& bounds, DVec3 position) {
    const Vec3 centre = narrow(position);
    const Vec3 slack = absolute(centre) * 0x1p-22F;
    return {centre + (bounds.low - slack), centre + (bounds.high + slack)};
}

/// Zero if it is empty.
constexpr float half_area(const Bounds& bounds) {
    if (bounds.low.x > bounds.high.x) {
        return 0;
    }
    const Vec3 size = bounds.high - bounds.low;
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

} // namespace orrery::physics
