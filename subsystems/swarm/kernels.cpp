// Highway compiles this file once for each of AVX-512, AVX2, SSE4, NEON and plain C++. All sums are
// of integers, so the width of a vector changes nothing.
#include "grid.hpp"

#include <algorithm>
#include <bit>

// The sets after the first AVX-512, which are the bits below its own, and the sizeless ones are
// left out, as no test here runs them.
#define HWY_DISABLED_TARGETS                                                                       \
    ((HWY_AVX3 - 1) | HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "flight-inl.hpp"
#include "sight-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace orrery::swarm::HWY_NAMESPACE {
namespace {

void load_row(const Boid& boid, Batch& batch, std::size_t lane) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        batch.position[axis][lane] = boid.position[axis];
        batch.velocity[axis][lane] = boid.velocity[axis];
    }
    batch.health[lane] = boid.health;
    batch.flock[lane] = boid.flock;
}

void store_row(const Batch& batch, std::size_t lane, Boid& boid) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        boid.position[axis] = batch.position[axis][lane];
        boid.velocity[axis] = batch.velocity[axis][lane];
    }
    boid.health = batch.health[lane];
    boid.dead_for = boid.health == 0 ? 1 : 0;
    boid.neighbours = batch.crowded[lane]
                          ? Boid::in_a_crowd
                          : static_cast<std::uint16_t>(batch.velocities[4 * lane + 3] - 1);
}

void steer_range(const Grid& grid, const Rule& rule, std::uint32_t begin, std::uint32_t end) {
    Sight sight(grid, rule);
    const FlockTables flocks = tables_of(rule);
    Batch batch;
    for (std::uint32_t first = begin; first < end; first += Batch::size) {
        const std::uint32_t count = std::min(Batch::size, end - first);
        for (std::uint32_t lane = 0; lane < count; ++lane) {
            prefetch(*grid.rows[first + lane]);
            sight.look(first + lane, batch, lane);
        }
        for (std::uint32_t lane = 0; lane < count; ++lane) {
            load_row(*grid.rows[first + lane], batch, lane);
        }
        for (std::size_t lane = 0; lane < count; lane += int_lanes) {
            fly(rule, flocks, batch, lane);
        }
        for (std::uint32_t lane = 0; lane < count; ++lane) {
            store_row(batch, lane, *grid.rows[first + lane]);
        }
    }
}

} // namespace
} // namespace orrery::swarm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace orrery::swarm {

HWY_EXPORT(steer_range);

void steer(const Grid& grid, const Rule& rule, std::uint32_t begin, std::uint32_t end) {
    HWY_DYNAMIC_DISPATCH(steer_range)(grid, rule, begin, end);
}

} // namespace orrery::swarm
#endif
