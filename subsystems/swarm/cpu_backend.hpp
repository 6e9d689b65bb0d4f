#pragma once

#include "grid.hpp"

#include <orrery/table.hpp>

namespace orrery::swarm {

/// Steps the boids in their table, on the job pool. It keeps only memory from one step to the next.
class CpuBackend {
public:
    explicit CpuBackend(Jobs jobs) : jobs_(jobs) {}

    /// The table must have no gaps.
    Report step(const Write<Boid>& boids, const Rule& rule);

private:
    void open_rows(const Write<Boid>& boids);
    void find_cells(const Rule& rule);
    Report count_cells();
    void sort();
    void show_boids(const Rule& rule);
    void make_stand_ins();
    [[nodiscard]] Boid& boid_at(std::uint32_t id) const {
        return blocks_[id / ORR_BLOCK_ROWS][id % ORR_BLOCK_ROWS];
    }

    Jobs jobs_;
    Grid grid_;
    std::vector<Boid*> blocks_;        ///< The table's rows, 64 at a time.
    std::vector<std::int16_t> shown_;  ///< The memory of the grid's.
    std::vector<std::uint32_t> cells_; ///< Of each boid, by id.
};

} // namespace orrery::swarm
