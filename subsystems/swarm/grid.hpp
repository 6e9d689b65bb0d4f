// The living boids of one tick, sorted by cell. It is built afresh for each step.
#pragma once

#include "rule.hpp"

#include <cstddef>

namespace orrery::swarm {

/// What a boid shows to its neighbours, as 16-bit numbers: its position in Q14, which wraps every
/// four cells, its velocity in Q16, and its flock.
enum Shown : std::size_t { shown_position = 0, shown_velocity = 3, shown_flock = 6, shown_count };

/// The most 16-bit lanes of any vector. Arrays that vectors overrun are longer by this.
inline constexpr std::size_t widest_vector = 16;

struct Grid {
    Int3 size{}; ///< With the border. X runs fastest.

    /// The table's rows, 64 at a time.
    std::vector<Boid*> blocks;

    /// For each cell, and one more: where its boids begin in the sorted order.
    std::vector<std::uint32_t> starts;

    struct Entry {
        std::uint32_t id;
        std::uint32_t cell;
    };
    std::vector<Entry> sorted;
    std::array<std::vector<std::int16_t>, shown_count> shown; ///< In the sorted order.

    /// Each cell's mean position and velocity, as they are shown. Stale if no crowd is possible.
    std::vector<std::array<std::int16_t, shown_flock>> stand_ins;

    [[nodiscard]] Boid& boid(std::uint32_t id) const { return blocks[id / 64][id % 64]; }

    /// The sorted order jumps about the table, and a row may lie across two cache lines.
    void prefetch(std::uint32_t id) const {
        __builtin_prefetch(&boid(id));
        __builtin_prefetch(&boid(id).neighbours);
    }
};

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

    // Sums over all that a boid sees, itself included.
    Strip weight{};
    Strips velocities{}; ///< Q16.
    Strips pull{};       ///< Q14: the offsets to its own flock, less those to the others.
    Strips push{};       ///< Q20: each offset times its closeness.

    std::array<std::uint16_t, size> neighbours{};
};

/// Steps the boids from `begin` up to `end` in the sorted order, and writes their rows. Any thread.
void steer(const Grid& grid, const Rule& rule, std::uint32_t begin, std::uint32_t end);

} // namespace orrery::swarm
