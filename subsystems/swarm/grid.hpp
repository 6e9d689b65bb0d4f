// The living boids of one tick, sorted by cell. It is built afresh for each step.
#pragma once

#include "rule.hpp"

#include <cstddef>

namespace orrery::swarm {

/// What a boid shows to its neighbours, as 16-bit numbers: its position in Q14, which wraps every
/// four cells, its velocity in Q16, and its flock.
enum Shown : std::size_t {
    shown_position = 0,
    shown_velocity = 3,
    shown_flock = 6,
    shown_count = 7
};

/// The most 16-bit lanes of any vector. Arrays that vectors overrun are longer by this.
inline constexpr std::size_t widest_vector = 32;

struct Grid {
    Int3 size{}; ///< With the border. X runs fastest.

    /// For each cell, and one more: where its boids begin in the sorted order.
    std::vector<std::uint32_t> starts;

    // These three are in the sorted order.
    std::vector<Boid*> rows;
    std::vector<std::uint32_t> cells;
    std::array<std::int16_t*, shown_count> shown{};

    /// Each cell's mean position and velocity, as they are shown. Stale away from crowds.
    std::vector<std::array<std::int16_t, shown_flock>> stand_ins;

    /// From a cell to the first cell of each line of three around it.
    [[nodiscard]] std::array<std::int32_t, 9> line_offsets() const {
        std::array<std::int32_t, 9> offsets{};
        for (std::int32_t line = 0; line < 9; ++line) {
            offsets[line] = ((line / 3 - 1) * size[1] + line % 3 - 1) * size[0] - 1;
        }
        return offsets;
    }
};

/// The sorted order jumps about the table, and a row may lie across two cache lines.
inline void prefetch(const Boid& boid) {
    __builtin_prefetch(&boid);
    __builtin_prefetch(&boid.neighbours);
}

/// Boids that are neighbours in the sorted order, with a lane for each. The lanes past the last
/// boid hold zeros or an earlier boid, which are safe to step.
struct alignas(64) Batch {
    static constexpr std::uint32_t size = 64;
    using Strip = std::array<std::int32_t, size>;
    using Strips = std::array<Strip, 3>;

    Strips position{};
    Strips velocity{};
    Strip health{};
    Strip flock{};

    // Sums over all that a boid sees, itself included. Each boid has x, y, z and one more number.
    using Quads = std::array<std::int32_t, std::size_t{4} * size>;
    Quads velocities{}; ///< Q16, and then the weight of all that it sees.
    Quads pull{};       ///< Q14: the offsets to its own flock, less those to the others.
    Quads push{};       ///< Q20: each offset times its closeness.

    std::array<bool, size> crowded{};
};

/// Steps the boids from `begin` up to `end` in the sorted order, and writes their rows. Any thread.
void steer(const Grid& grid, const Rule& rule, std::uint32_t begin, std::uint32_t end);

} // namespace orrery::swarm
