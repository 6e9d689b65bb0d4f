// Vectors, rotations and elementary functions for simulation code. Every operation is written out
// in a fixed order, so its bits are the same everywhere.
#pragma once

#include <orrery/abi/elementary.h>

#include <cmath>
#include <concepts>
#include <type_traits>

namespace orrery {

inline constexpr float pi = static_cast<float>(ORR_PI);

// clang-format off
template <std::floating_point T> T sin(T x) { return static_cast<T>(orr_sin(x)); }
template <std::floating_point T> T cos(T x) { return static_cast<T>(orr_cos(x)); }
template <std::floating_point T> T tan(T x) { return static_cast<T>(orr_tan(x)); }
template <std::floating_point T> T asin(T x) { return static_cast<T>(orr_asin(x)); }
template <std::floating_point T> T acos(T x) { return static_cast<T>(orr_acos(x)); }
template <std::floating_point T> T atan(T x) { return static_cast<T>(orr_atan(x)); }
template <std::floating_point T> T atan2(T y, T x) { return static_cast<T>(orr_atan2(y, x)); }
template <std::floating_point T> T exp(T x) { return static_cast<T>(orr_exp(x)); }
template <std::floating_point T> T log(T x) { return static_cast<T>(orr_log(x)); }
template <std::floating_point T> T pow(T x, T y) { return static_cast<T>(orr_pow(x, y)); }
// clang-format on

struct Vec2 {
    float x = 0;
    float y = 0;

    friend constexpr bool operator==(Vec2, Vec2) = default;
};

template <class T> struct Vector3 {
    T x = 0;
    T y = 0;
    T z = 0;

    // clang-format off
    friend constexpr bool operator==(Vector3, Vector3) = default;
    friend constexpr Vector3 operator-(Vector3 a) { return {-a.x, -a.y, -a.z}; }
    friend constexpr Vector3 operator+(Vector3 a, Vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Vector3 operator-(Vector3 a, Vector3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Vector3 operator*(Vector3 a, Vector3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
    friend constexpr Vector3 operator*(Vector3 a, T b) { return {a.x * b, a.y * b, a.z * b}; }
    friend constexpr Vector3 operator*(T a, Vector3 b) { return b * a; }
    friend constexpr Vector3 operator/(Vector3 a, T b) { return {a.x / b, a.y / b, a.z / b}; }
    constexpr Vector3& operator+=(Vector3 other) { return *this = *this + other; }
    constexpr Vector3& operator-=(Vector3 other) { return *this = *this - other; }
    constexpr Vector3& operator*=(T factor) { return *this = *this * factor; }
    // clang-format on
};

using Vec3 = Vector3<float>;
using DVec3 = Vector3<double>;

inline constexpr Vec3 right{1, 0, 0};
inline constexpr Vec3 up{0, 1, 0};
inline constexpr Vec3 forward{0, 0, -1};

constexpr DVec3 widen(Vec3 v) {
    return {v.x, v.y, v.z};
}

constexpr Vec3 narrow(DVec3 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

template <class T> constexpr T dot(Vector3<T> a, Vector3<T> b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T> constexpr Vector3<T> cross(Vector3<T> a, Vector3<T> b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T> T length(Vector3<T> v) {
    return std::sqrt(dot(v, v));
}

template <class T> bool is_finite(Vector3<T> v) {
    return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

/// The zero vector stays zero.
template <class T> Vector3<T> normalize(Vector3<T> v) {
    const T size = length(v);
    return size > 0 ? v / size : v;
}

/// A rotation, as a unit quaternion.
struct Quat {
    float x = 0;
    float y = 0;
    float z = 0;
    float w = 1;

    /// `axis` must have length one.
    static Quat around(Vec3 axis, float radians) {
        const Vec3 part = axis * sin(radians / 2);
        return {part.x, part.y, part.z, cos(radians / 2)};
    }

    friend constexpr bool operator==(Quat, Quat) = default;

    /// Rotates by `b`, then by `a`.
    friend constexpr Quat operator*(Quat a, Quat b) {
        return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
                a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
                a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
    }

    template <class T> friend constexpr Vector3<T> operator*(Quat q, Vector3<T> v) {
        const Vector3<T> axis{q.x, q.y, q.z};
        const Vector3<T> twice = cross(axis, v) * 2;
        return v + twice * q.w + cross(axis, twice);
    }
};

constexpr Quat inverse(Quat q) {
    return {-q.x, -q.y, -q.z, q.w};
}

/// The zero quaternion becomes no rotation.
inline Quat normalize(Quat q) {
    const float size = std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return size > 0 ? Quat{q.x / size, q.y / size, q.z / size, q.w / size} : Quat{};
}

/// Linear light, and opacity.
struct Color {
    float r = 1;
    float g = 1;
    float b = 1;
    float a = 1;

    friend constexpr bool operator==(Color, Color) = default;
};

} // namespace orrery
