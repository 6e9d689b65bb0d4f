// Between the engine's vectors and Bullet's, which are doubles throughout.
#pragma once

#include <orrery/components.hpp>

#include <LinearMath/btTransform.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>

namespace orrery::bullet {

static_assert(std::is_same_v<btScalar, double>, "positions need Bullet's float64 libraries");

template <class T> btVector3 to_bullet(Vector3<T> v) {
    return {static_cast<double>(v.x), static_cast<double>(v.y), static_cast<double>(v.z)};
}

/// A rotation of length zero is none.
inline btQuaternion to_bullet(Quat q) {
    const btQuaternion wide(q.x, q.y, q.z, q.w);
    return wide.length2() > 0 ? wide.normalized() : btQuaternion(0, 0, 0, 1);
}

/// Without the scale, which is part of a shape.
inline btTransform to_bullet(const Transform& transform) {
    return btTransform(to_bullet(transform.rotation), to_bullet(transform.position));
}

/// Finite for any number.
inline float to_float(double value) {
    return static_cast<float>(std::clamp(value, -1e38, 1e38));
}

inline DVec3 to_dvec3(const btVector3& v) {
    return {v.x(), v.y(), v.z()};
}

inline Vec3 to_vec3(const btVector3& v) {
    return {to_float(v.x()), to_float(v.y()), to_float(v.z())};
}

inline Quat to_quat(const btQuaternion& q) {
    return {to_float(q.x()), to_float(q.y()), to_float(q.z()), to_float(q.w())};
}

inline btVector3 splat(double value) {
    return {value, value, value};
}

inline btVector3 clamped(const btVector3& v, double most) {
    return {std::clamp(v.x(), -most, most), std::clamp(v.y(), -most, most),
            std::clamp(v.z(), -most, most)};
}

inline bool is_finite(const btVector3& v) {
    return std::isfinite(v.x()) && std::isfinite(v.y()) && std::isfinite(v.z());
}

inline btTransform shifted(const btTransform& pose, const btVector3& shift) {
    return btTransform(pose.getBasis(), pose.getOrigin() + shift);
}

/// The axis of the shortest way round, as long as the angle.
inline btVector3 rotation_vector(const btQuaternion& q) {
    const btVector3 part = btVector3(q.x(), q.y(), q.z()) * (q.w() < 0 ? -1 : 1);
    const double sine = part.length();
    return part * (sine > 1e-6 ? 2 * std::atan2(sine, std::abs(q.w())) / sine : 2);
}

/// For rows of tables, which have no hidden padding.
template <class Row> bool same_row(const Row& a, const Row& b) {
    using Words = std::array<std::uint32_t, sizeof(Row) / 4>;
    return std::bit_cast<Words>(a) == std::bit_cast<Words>(b);
}

} // namespace orrery::bullet
