// The small linear algebra that physics needs beyond <orrery/math.hpp>.
#pragma once

#include <orrery/math.hpp>

#include <algorithm>
#include <cmath>

namespace orrery::physics {

/// Three columns. Those of a rotation are the turned axes.
struct Mat3 {
    Vec3 x;
    Vec3 y;
    Vec3 z;

    friend constexpr bool operator==(const Mat3&, const Mat3&) = default;

    friend constexpr Vec3 operator*(const Mat3& m, Vec3 v) {
        return m.x * v.x + m.y * v.y + m.z * v.z;
    }
    friend constexpr Mat3 operator*(const Mat3& a, const Mat3& b) {
        return {a * b.x, a * b.y, a * b.z};
    }
    friend constexpr Mat3 operator*(const Mat3& m, float factor) {
        return {m.x * factor, m.y * factor, m.z * factor};
    }
    friend constexpr Mat3 operator+(const Mat3& a, const Mat3& b) {
        return {a.x + b.x, a.y + b.y, a.z + b.z};
    }
};

constexpr Mat3 diagonal(Vec3 v) {
    return {{v.x, 0, 0}, {0, v.y, 0}, {0, 0, v.z}};
}

constexpr Mat3 transposed(const Mat3& m) {
    return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

/// Zero if there is none. The entries must be near enough to one for their cubes to fit a float.
constexpr Mat3 inverse(const Mat3& m) {
    const Mat3 rows{cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y)};
    const float determinant = dot(m.x, rows.x);
    return determinant != 0 ? transposed(rows) * (1 / determinant) : Mat3{};
}

constexpr Mat3 axes_of(Quat q) {
    const Vec3 twice{2 * q.x, 2 * q.y, 2 * q.z};
    const Vec3 x = twice * q.x;
    const Vec3 y = twice * q.y;
    const Vec3 z = twice * q.z;
    const Vec3 w = twice * q.w;
    return {{1 - y.y - z.z, x.y + w.z, x.z - w.y},
            {x.y - w.z, 1 - x.x - z.z, y.z + w.x},
            {x.z + w.y, y.z - w.x, 1 - x.x - y.y}};
}

/// A tensor, such as an inertia, after its frame has turned to `axes`.
constexpr Mat3 turned(const Mat3& tensor, const Mat3& axes) {
    return axes * tensor * transposed(axes);
}

inline Vec3 absolute(Vec3 v) {
    return {std::abs(v.x), std::abs(v.y), std::abs(v.z)};
}

constexpr Vec3 lowest(Vec3 a, Vec3 b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}

constexpr Vec3 highest(Vec3 a, Vec3 b) {
    return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}

/// Holds each part of `v` within plus or minus that part of `limit`.
constexpr Vec3 clamp_parts(Vec3 v, Vec3 limit) {
    return lowest(highest(v, -limit), limit);
}

constexpr Vec3 all_parts(float value) {
    return {value, value, value};
}

} // namespace orrery::physics
