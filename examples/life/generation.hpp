#pragma once

#include "grid.hpp"
#include "kernel.hpp"

#include <orrery/jobs.hpp>

#include <cstdint>
#include <vector>

namespace life {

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

    orrery::Jobs jobs_;
    Kernel kernel_ = best_kernel();
    std::vector<NextTile> next_;
};

} // namespace life
