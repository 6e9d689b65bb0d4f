// Several floats that are worked on at once. Each lane gets exactly the scalar result: nothing here
// fuses a multiply with an add or sums across lanes, so the width cannot change a bit.
#pragma once

#include "matrix.hpp"

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace orrery::physics {

inline constexpr std::size_t lane_count = 4;

/// All bits set in the lanes where a comparison holds.
using LaneMask [[gnu::vector_size(lane_count * sizeof(float))]] = std::int32_t;

struct Lanes {
    using Native [[gnu::vector_size(lane_count * sizeof(float))]] = float;
    Native value{};

    Lanes() = default;
    Lanes(Native lanes) : value(lanes) {}
    Lanes(float all) : value{all, all, all, all} {}

    float operator[](std::size_t lane) const { return value[lane]; }

    friend Lanes operator-(Lanes a) { return -a.value; }
    friend Lanes operator+(Lanes a, Lanes b) { return a.value + b.value; }
    friend Lanes operator-(Lanes a, Lanes b) { return a.value - b.value; }
    friend Lanes operator*(Lanes a, Lanes b) { return a.value * b.value; }
    friend Lanes operator/(Lanes a, Lanes b) { return a.value / b.value; }
    friend LaneMask operator<(Lanes a, Lanes b) { return a.value < b.value; }
    friend LaneMask operator>(Lanes a, Lanes b) { return a.value > b.value; }
    Lanes& operator+=(Lanes other) { return *this = *this + other; }
};

using Vec3Lanes = Vector3<Lanes>;
using Mat3Lanes = Matrix3<Lanes>;

inline Lanes select(LaneMask mask, Lanes yes, Lanes no) {
    return mask ? yes.value : no.value; // NOLINT(readability-implicit-bool-conversion)
}

inline bool any(LaneMask mask) {
    return (mask[0] | mask[1] | mask[2] | mask[3]) != 0;
}

inline Lanes min(Lanes a, Lanes b) {
    return select(a < b, a, b);
}

inline Lanes max(Lanes a, Lanes b) {
    return select(a > b, a, b);
}

inline Lanes sqrt(Lanes a) {
    return Lanes::Native{std::sqrt(a[0]), std::sqrt(a[1]), std::sqrt(a[2]), std::sqrt(a[3])};
}

/// Zero where `a` is not above zero.
inline Lanes reciprocal(Lanes a) {
    return select(a > 0, 1 / select(a > 0, a, 1), 0);
}

/// What a result passes through on its way to a table. It turns -0 into 0: a lane that idles while
/// its neighbours work has zeros added to it, which can change the sign of a zero and nothing else.
/// It also turns an overflow into 0, since absurd masses and sizes can make the solver diverge.
inline Lanes storable(Lanes a) {
    constexpr float largest = 1e30F;
    return select((a < largest) & (a > -largest), a + 0, 0);
}

/// One vector in the first three lanes: the form in which a body keeps it.
inline Lanes pack(Vec3 v) {
    return Lanes::Native{v.x, v.y, v.z, 0};
}

inline Vec3 unpack(Lanes v) {
    return {v[0], v[1], v[2]};
}

inline std::array<Lanes, 4> transpose(Lanes a, Lanes b, Lanes c, Lanes d) {
    const Lanes::Native low_ab = __builtin_shufflevector(a.value, b.value, 0, 4, 1, 5);
    const Lanes::Native low_cd = __builtin_shufflevector(c.value, d.value, 0, 4, 1, 5);
    const Lanes::Native high_ab = __builtin_shufflevector(a.value, b.value, 2, 6, 3, 7);
    const Lanes::Native high_cd = __builtin_shufflevector(c.value, d.value, 2, 6, 3, 7);
    return {__builtin_shufflevector(low_ab, low_cd, 0, 1, 4, 5),
            __builtin_shufflevector(low_ab, low_cd, 2, 3, 6, 7),
            __builtin_shufflevector(high_ab, high_cd, 0, 1, 4, 5),
            __builtin_shufflevector(high_ab, high_cd, 2, 3, 6, 7)};
}

/// Fills each lane with the float that `read(lane)` gives.
template <class Read> Lanes gather_floats(const Read& read) {
    return Lanes::Native{read(0), read(1), read(2), read(3)};
}

/// Fills each lane with the packed vector that `read(lane)` gives.
template <class Read> Vec3Lanes gather_vectors(const Read& read) {
    const std::array parts = transpose(read(0), read(1), read(2), read(3));
    return {parts[0], parts[1], parts[2]};
}

/// The packed vector of each lane.
inline std::array<Lanes, lane_count> split(const Vec3Lanes& v) {
    return transpose(v.x, v.y, v.z, 0);
}

} // namespace orrery::physics
