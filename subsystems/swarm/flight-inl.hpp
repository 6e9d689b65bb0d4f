// The second half of the rule: how a boid is harmed, steers and moves. Each 32-bit lane is a boid.
#if defined(ORRERY_SWARM_FLIGHT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_SWARM_FLIGHT_INL
#undef ORRERY_SWARM_FLIGHT_INL
#else
#define ORRERY_SWARM_FLIGHT_INL
#endif

#include "grid.hpp"

#include <hwy/highway.h>

#include <bit>
#include <span>

HWY_BEFORE_NAMESPACE();
namespace orrery::swarm::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using IntTag = hn::ScalableTag<std::int32_t>;
using FloatTag = hn::ScalableTag<float>;
using Ints = hn::Vec<IntTag>;
inline constexpr std::size_t int_lanes = hn::MaxLanes(IntTag());

struct Triple {
    Ints x;
    Ints y;
    Ints z;
};

// clang-format off
HWY_INLINE Ints all(std::int32_t value) { return hn::Set(IntTag(), value); }
HWY_INLINE Triple all(const Int3& value) { return {all(value[0]), all(value[1]), all(value[2])}; }
HWY_INLINE Triple thrice(std::int32_t value) { return {all(value), all(value), all(value)}; }
HWY_INLINE Triple operator+(Triple a, Triple b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Triple operator-(Triple a, Triple b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Triple operator*(Triple a, Ints b) { return {a.x * b, a.y * b, a.z * b}; }
HWY_INLINE Ints dot(Triple a, Triple b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Ints down(Ints a, int bits) { return hn::ShiftRightSame(a, bits); }
HWY_INLINE Triple down(Triple a, int bits) { return {down(a.x, bits), down(a.y, bits), down(a.z, bits)}; }
HWY_INLINE Triple abs(Triple a) { return {hn::Abs(a.x), hn::Abs(a.y), hn::Abs(a.z)}; }
// clang-format on

HWY_INLINE Triple clamp(Triple a, Triple low, Triple high) {
    return {hn::Clamp(a.x, low.x, high.x), hn::Clamp(a.y, low.y, high.y),
            hn::Clamp(a.z, low.z, high.z)};
}

HWY_INLINE Triple within(Triple a, std::int32_t bound) {
    return clamp(a, thrice(-bound), thrice(bound));
}

HWY_INLINE Ints load(const Batch::Strip& strip, std::size_t lane) {
    return hn::Load(IntTag(), strip.data() + lane);
}

HWY_INLINE Triple load(const Batch::Strips& strips, std::size_t lane) {
    return {load(strips[0], lane), load(strips[1], lane), load(strips[2], lane)};
}

HWY_INLINE void store(Triple value, Batch::Strips& strips, std::size_t lane) {
    hn::Store(value.x, IntTag(), strips[0].data() + lane);
    hn::Store(value.y, IntTag(), strips[1].data() + lane);
    hn::Store(value.z, IntTag(), strips[2].data() + lane);
}

/// The fourth number of each boid goes to `extra`.
HWY_INLINE Triple load(const Batch::Quads& quads, std::size_t lane, Ints& extra) {
    Triple triple = thrice(0);
    hn::LoadInterleaved4(IntTag(), quads.data() + 4 * lane, triple.x, triple.y, triple.z, extra);
    return triple;
}

/// One field of every flock. With eight lanes or more, a shuffle looks it up sooner than a gather.
using FlockTable = std::array<std::int32_t, Swarm::most_flocks>;
using FlockTables = std::array<FlockTable, sizeof(FixedFlock) / sizeof(std::int32_t)>;

inline FlockTables tables_of(const Rule& rule) {
    FlockTables tables{};
    for (std::size_t flock = 0; flock < Swarm::most_flocks; ++flock) {
        const auto fields = std::bit_cast<std::array<std::int32_t, std::tuple_size_v<FlockTables>>>(
            rule.flocks[flock]);
        for (std::size_t field = 0; field < fields.size(); ++field) {
            tables[field][flock] = fields[field];
        }
    }
    return tables;
}

/// The fields of each lane's flock, in the order of `FixedFlock`.
struct FlockLanes {
    Ints cruise;
    Ints vigour;
    Ints alignment;
    Ints cohesion;
    Ints separation;
    Ints spacing_squared;
    Ints following;
    Ints avoidance;
    Triple gravity;
};

HWY_INLINE Ints pick(const FlockTable& table, Ints flock) {
#if HWY_TARGET == HWY_AVX2
    return hn::TableLookupLanes(hn::LoadU(IntTag(), table.data()),
                                hn::IndicesFromVec(IntTag(), flock));
#elif HWY_TARGET == HWY_AVX3
    const auto eight = hn::LoadU(hn::Half<IntTag>(), table.data());
    return hn::TableLookupLanes(hn::ZeroExtendVector(IntTag(), eight),
                                hn::IndicesFromVec(IntTag(), flock));
#else
    return hn::GatherIndex(IntTag(), table.data(), flock);
#endif
}

HWY_INLINE FlockLanes pick(const FlockTables& tables, Ints flock) {
    return {pick(tables[0], flock),
            pick(tables[1], flock),
            pick(tables[2], flock),
            pick(tables[3], flock),
            pick(tables[4], flock),
            pick(tables[5], flock),
            pick(tables[6], flock),
            pick(tables[7], flock),
            {pick(tables[8], flock), pick(tables[9], flock), pick(tables[10], flock)}};
}

// Up to 2^22, rounding cannot carry a float's quotient or root up to the next whole number, so
// these two are the exact integer results.

HWY_INLINE Ints quotient(std::int32_t a, Ints b) {
    return hn::ConvertTo(IntTag(),
                         hn::Set(FloatTag(), static_cast<float>(a)) / hn::ConvertTo(FloatTag(), b));
}

HWY_INLINE Ints root(Ints a) {
    return hn::ConvertTo(IntTag(), hn::Sqrt(hn::ConvertTo(FloatTag(), a)));
}

/// In Q14, and never longer than one. No part of `a` may pass 2^14.
HWY_INLINE Triple direction(Triple a) {
    return down(a * quotient(1 << 18, root(down(dot(a, a), 8)) + all(1)), 8);
}

HWY_INLINE Ints health_after_attacks(const Rule& rule, Triple position, Ints flock, Ints health) {
    health = hn::Max(health, all(0));
    for (const FixedAttack& attack : rule.attacks) {
        const Triple outside = abs(position - all(attack.center)) - all(attack.half_extents);
        const Triple gap = clamp(down(outside, attack.shift), thrice(0), thrice(1 << 14));
        const auto hit = hn::And(dot(gap, gap) < all(attack.radius_squared + 1),
                                 hn::TestBit(all(attack.flocks) >> flock, all(1)));
        health = hn::Max(health - hn::IfThenElseZero(hit, all(attack.damage)), all(0));
    }
    return health;
}

/// Zero for a flock with no leader. A leader's number is the low byte of its key.
HWY_INLINE Triple towards_leader(const Rule& rule, Triple position, Ints flock) {
    const Triple here = down(position, 10);
    const Ints none = all(0x7FFF'FF00);
    Ints nearest = none;
    for (std::uint32_t number = 0; number < rule.leader_count; ++number) {
        const FixedLeader& leader = rule.leaders[number];
        const Triple offset = all(leader.position) - here;
        const Ints key = (dot(offset, offset) & all(~255)) | all(static_cast<std::int32_t>(number));
        nearest = hn::Min(nearest, hn::IfThenElse(flock == all(leader.flock), key, none));
    }
    const std::int32_t* first = rule.leaders[0].position.data();
    const Ints offset = (nearest & all(255)) * all(sizeof(FixedLeader));
    const Triple leader{hn::GatherOffset(IntTag(), first, offset),
                        hn::GatherOffset(IntTag(), first + 1, offset),
                        hn::GatherOffset(IntTag(), first + 2, offset)};
    return direction((leader - here) * hn::IfThenZeroElse(nearest == none, all(1)));
}

/// The change of velocity, in Q22.
HWY_INLINE Triple steering(const Rule& rule, const FlockLanes& flock, const Batch& batch,
                           std::size_t lane) {
    Ints weight = all(0);
    Ints unused = all(0);
    const Triple velocities = load(batch.velocities, lane, weight);
    const Triple own = down(load(batch.velocity, lane), 6);
    const Ints inverse = quotient(1 << 15, hn::Max(weight, all(1)));

    const Triple slip = down((velocities - own * weight) * inverse, 15);
    const Triple pull = down(load(batch.pull, lane, unused) * inverse, 15);
    const Triple push = within(down(load(batch.push, lane, unused), 8), 1 << 14);
    const Triple lack = down(direction(own) * flock.cruise, 14) - own;
    const Triple lead = towards_leader(rule, load(batch.position, lane), load(batch.flock, lane));

    return down(slip * flock.alignment, 6) + down(pull * flock.cohesion, 14) -
           down(push * flock.separation, 12) + down(lack * flock.vigour, 6) +
           down(lead * flock.following, 14) + flock.gravity;
}

/// A plane repels from two cells away. A boid behind it is moved out, and bounces.
HWY_INLINE void meet_planes(const Rule& rule, Ints avoidance, Triple& position, Triple& velocity) {
    for (const FixedPlane& plane : std::span(rule.planes).first(rule.plane_count)) {
        const Triple normal = all(plane.normal);
        const Ints height = dot(normal, down(position, 8)) - all(plane.offset);
        const Ints nearness = hn::Clamp(all(8192) - down(height, 8), all(0), all(8192));
        if (hn::AllTrue(IntTag(), nearness == all(0))) {
            continue;
        }
        velocity = velocity + down(normal * down(nearness * avoidance, 13), 12);

        const Ints depth = hn::Clamp(down(hn::Neg(height), 4), all(0), all(1 << 18));
        const Ints inwards = hn::Min(down(dot(normal, down(velocity, 6)), 12), all(0));
        position = position + down(normal * depth, 12);
        velocity = velocity - down(normal * hn::IfThenElseZero(height < all(0), inwards), 5);
    }
}

/// Steps one vector of the batch, in place.
HWY_INLINE void fly(const Rule& rule, const FlockTables& flocks, Batch& batch, std::size_t lane) {
    const Ints flock = load(batch.flock, lane);
    Triple position = load(batch.position, lane);
    hn::Store(health_after_attacks(rule, position, flock, load(batch.health, lane)), IntTag(),
              batch.health.data() + lane);

    const FlockLanes traits = pick(flocks, flock);
    Triple velocity =
        within(load(batch.velocity, lane) + steering(rule, traits, batch, lane), top_velocity);
    position = position + down(velocity + thrice(32), 6);
    meet_planes(rule, traits.avoidance, position, velocity);

    const Triple last = all(rule.cells) * all(1 << 16) - thrice(1);
    store(clamp(position, thrice(0), last), batch.position, lane);
    store(within(velocity, top_velocity), batch.velocity, lane);
}

} // namespace orrery::swarm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
