// The small linear algebra that physics needs beyond <orrery/math.hpp>.
#pragma once

#include <orrery/math.hpp>

#include <algorithm>
#include <cmath>

namespace orrery::physics {

/// Three columns. Those of a rotation are the turned axes.
template <class T> struct Matrix3 {
    Vector3<T> x;
    Vector3<T> y;
    Vector3<T> z;

    friend constexpr Vector3<T> operator*(const Matrix3& m, Vector3<T> v) {
        return m.x * v.x + m.y * v.y + m.z * v.z;
    }
};

using Mat3 = Matrix3<float>;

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

/// The tensor that has the principal values `diagonal` along `axes`.
constexpr Mat3 tensor_along(const Mat3& axes, Vec3 diagonal) {
    const Mat3 scaled{axes.x * diagonal.x, axes.y * diagonal.y, axes.z * diagonal.z};
    return {scaled * Vec3{axes.x.x, axes.y.x, axes.z.x},
            scaled * Vec3{axes.x.y, axes.y.y, axes.z.y},
            scaled * Vec3{axes.x.z, axes.y.z, axes.z.z}};
}

inline Vec3 absolute(Vec3 v) {
    return {std::abs(v.x), std::abs(v.y), std::abs(v.z)};
}

/// Holds each part of `v` within plus or minus that part of `limit`.
constexpr Vec3 clamp_parts(Vec3 v, Vec3 limit) {
    return {std::clamp(v.x, -limit.x, limit.x), std::clamp(v.y, -limit.y, limit.y),
            std::clamp(v.z, -limit.z, limit.z)};
}

constexpr Vec3 all_parts(float value) {
    return {value, value, value};
}

} // namespace orrery::physics
