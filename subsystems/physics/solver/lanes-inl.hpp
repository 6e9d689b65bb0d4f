// Several floats that are worked on at once. Each lane gets exactly the scalar result: nothing here
// fuses a multiply with an add or sums across lanes, so the width cannot change a bit.
//
// Highway includes this once for each instruction set, so it has no ordinary guard.
#if defined(ORRERY_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_LANES_INL
#undef ORRERY_LANES_INL
#else
#define ORRERY_LANES_INL
#endif

#include "bodies.hpp"
#include "vector_targets.hpp"

#include <hwy/highway.h>

#include <array>
#include <cstddef>

HWY_BEFORE_NAMESPACE();
namespace orrery::physics::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using LaneTag = hn::ScalableTag<float>;
using Native = hn::Vec<LaneTag>;
using LaneMask = hn::Mask<LaneTag>;

inline constexpr std::size_t lane_count = hn::MaxLanes(LaneTag());

/// A float converts to all lanes holding it.
struct Lanes {
    Native value;

    Lanes() = default;
    HWY_INLINE Lanes(Native lanes) : value(lanes) {}
    HWY_INLINE Lanes(float all) : value(hn::Set(LaneTag(), all)) {}
};

// clang-format off
HWY_INLINE Lanes operator-(Lanes a) { return hn::Neg(a.value); }
HWY_INLINE Lanes operator+(Lanes a, Lanes b) { return hn::Add(a.value, b.value); }
HWY_INLINE Lanes operator-(Lanes a, Lanes b) { return hn::Sub(a.value, b.value); }
HWY_INLINE Lanes operator*(Lanes a, Lanes b) { return hn::Mul(a.value, b.value); }
HWY_INLINE Lanes operator/(Lanes a, Lanes b) { return hn::Div(a.value, b.value); }
HWY_INLINE LaneMask operator<(Lanes a, Lanes b) { return hn::Lt(a.value, b.value); }
HWY_INLINE LaneMask operator>(Lanes a, Lanes b) { return hn::Gt(a.value, b.value); }
HWY_INLINE LaneMask both(LaneMask a, LaneMask b) { return hn::And(a, b); }
HWY_INLINE bool any(LaneMask mask) { return !hn::AllFalse(LaneTag(), mask); }
// clang-format on

HWY_INLINE Lanes select(LaneMask mask, Lanes yes, Lanes no) {
    return hn::IfThenElse(mask, yes.value, no.value);
}

HWY_INLINE Lanes or_zero(LaneMask mask, Lanes yes) {
    return hn::IfThenElseZero(mask, yes.value);
}

// Only x86's instructions treat zeros and NaNs as these comparisons do.
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
HWY_INLINE Lanes min(Lanes a, Lanes b) {
    return hn::Min(a.value, b.value);
}

HWY_INLINE Lanes max(Lanes a, Lanes b) {
    return hn::Max(a.value, b.value);
}
#else
HWY_INLINE Lanes min(Lanes a, Lanes b) {
    return select(a < b, a, b);
}

HWY_INLINE Lanes max(Lanes a, Lanes b) {
    return select(a > b, a, b);
}
#endif

HWY_INLINE Lanes sqrt(Lanes a) {
    return hn::Sqrt(a.value);
}

/// Zero where `a` is not above zero.
HWY_INLINE Lanes reciprocal(Lanes a) {
    return or_zero(a > 0, 1 / select(a > 0, a, 1));
}

/// What a result passes through on its way to a table. It turns -0 into 0: a lane that idles while
/// its neighbours work has zeros added to it, which can change the sign of a zero and nothing else.
/// It also turns an overflow into 0, since absurd masses and sizes can make the solver diverge.
HWY_INLINE Lanes storable(Lanes a) {
    constexpr float largest = 1e30F;
    return or_zero(both(a > -largest, a < largest), a + 0);
}

HWY_INLINE std::array<float, lane_count> floats_of(Lanes a) {
    std::array<float, lane_count> floats;
    hn::StoreU(a.value, LaneTag(), floats.data());
    return floats;
}

struct Vec3Lanes {
    Lanes x;
    Lanes y;
    Lanes z;
};

// clang-format off
HWY_INLINE Vec3Lanes operator+(const Vec3Lanes& a, const Vec3Lanes& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Vec3Lanes operator-(const Vec3Lanes& a, const Vec3Lanes& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Vec3Lanes operator*(const Vec3Lanes& a, const Vec3Lanes& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
HWY_INLINE Vec3Lanes operator*(const Vec3Lanes& a, Lanes b) { return {a.x * b, a.y * b, a.z * b}; }
// clang-format on

HWY_INLINE Lanes dot(const Vec3Lanes& a, const Vec3Lanes& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

HWY_INLINE Vec3Lanes cross(const Vec3Lanes& a, const Vec3Lanes& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// A symmetric matrix.
struct TensorLanes {
    Vec3Lanes diagonal;
    Lanes xy;
    Lanes xz;
    Lanes yz;
};

HWY_INLINE Vec3Lanes operator*(const TensorLanes& m, const Vec3Lanes& v) {
    return {m.diagonal.x * v.x + m.xy * v.y + m.xz * v.z,
            m.xy * v.x + m.diagonal.y * v.y + m.yz * v.z,
            m.xz * v.x + m.yz * v.y + m.diagonal.z * v.z};
}

struct QuadLanes {
    Vec3Lanes vector;
    Lanes number;
};

/// Where each lane's four floats lie.
template <class Float> using Places = std::array<Float*, lane_count>;

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE QuadLanes gather(const Places<const float>& from, std::size_t offset = 0) {
    const float* quad = from[0] + offset;
    return {{quad[0], quad[1], quad[2]}, quad[3]};
}

HWY_INLINE void scatter(const QuadLanes& quads, const Places<float>& to, std::size_t offset = 0) {
    std::size_t next = offset;
    for (const Lanes part : {quads.vector.x, quads.vector.y, quads.vector.z, quads.number}) {
        to[0][next++] = hn::GetLane(part.value);
    }
}

#else

/// Transposes each group of four lanes.
HWY_INLINE std::array<Native, 4> transpose(Native a, Native b, Native c, Native d) {
    const LaneTag tag;
    const Native low_ac = hn::InterleaveLower(tag, a, c);
    const Native low_bd = hn::InterleaveLower(tag, b, d);
    const Native high_ac = hn::InterleaveUpper(tag, a, c);
    const Native high_bd = hn::InterleaveUpper(tag, b, d);
    return {hn::InterleaveLower(tag, low_ac, low_bd), hn::InterleaveUpper(tag, low_ac, low_bd),
            hn::InterleaveLower(tag, high_ac, high_bd), hn::InterleaveUpper(tag, high_ac, high_bd)};
}

/// The quad of `lane`, and that of the same lane in the next group of four.
HWY_INLINE Native load_row(const Places<const float>& from, std::size_t lane, std::size_t offset) {
    const hn::Full128<float> quad;
#if HWY_MAX_BYTES == 16
    return hn::LoadU(quad, from[lane] + offset);
#else
    return hn::Combine(LaneTag(), hn::LoadU(quad, from[lane + 4] + offset),
                       hn::LoadU(quad, from[lane] + offset));
#endif
}

HWY_INLINE void store_row(Native row, const Places<float>& to, std::size_t lane,
                          std::size_t offset) {
    const hn::Full128<float> quad;
#if HWY_MAX_BYTES == 16
    hn::StoreU(row, quad, to[lane] + offset);
#else
    hn::StoreU(hn::LowerHalf(quad, row), quad, to[lane] + offset);
    hn::StoreU(hn::UpperHalf(quad, row), quad, to[lane + 4] + offset);
#endif
}

HWY_INLINE QuadLanes gather(const Places<const float>& from, std::size_t offset = 0) {
    const std::array parts = transpose(load_row(from, 0, offset), load_row(from, 1, offset),
                                       load_row(from, 2, offset), load_row(from, 3, offset));
    return {{parts[0], parts[1], parts[2]}, parts[3]};
}

HWY_INLINE void scatter(const QuadLanes& quads, const Places<float>& to, std::size_t offset = 0) {
    const std::array rows = transpose(quads.vector.x.value, quads.vector.y.value,
                                      quads.vector.z.value, quads.number.value);
    for (std::size_t lane = 0; lane < 4; ++lane) {
        store_row(rows[lane], to, lane, offset);
    }
}

#endif

} // namespace orrery::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
