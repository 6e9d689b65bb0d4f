#pragma once

#include "grid.hpp"
#include "kernel.hpp"

#include <orrery/jobs.hpp>

#include <cstdint>
#include <vector>

namespace life {

struct Outcome {
    std::uint32_t population = 0;
    bool changed = false;
};

/// Makes generations. It keeps only the memory that it works in.
class Breeder {
public:
    explicit Breeder(orrery::Jobs jobs) : jobs_(jobs) {}

    /// Replaces the cells with their next generation, and returns its population. It looks only at
    /// tiles in or beside which something lives, and writes only those that change.
    std::uint64_t advance(const orrery::Write<Cells>& cells, std::uint32_t size, bool wrap,
                          Rule rule);

private:
    struct alignas(64) NextTile {
        Tile tile;
        Outcome outcome;
    };

    /// The next generation of the tiles that are awake in one row.
    struct TileRow {
        std::span<const std::uint32_t> numbers;
        std::vector<NextTile> tiles;

        /// Returns their population.
        [[nodiscard]] std::uint64_t store(const orrery::Write<Cells>& cells) const;
    };

    orrery::Jobs jobs_;
    Kernels kernels_ = best_kernels();
    std::array<TileRow, 3> rows_;
};

} // namespace life
