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
    void show_boids();
    void make_stand_ins();

    Jobs jobs_;
    Grid grid_;
    std::vector<std::uint32_t> cells_; ///< Of each boid, by id.
    std::uint32_t fullest_cell_ = 0;
};

} // namespace orrery::swarm
