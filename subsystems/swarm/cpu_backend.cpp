#include "cpu_backend.hpp"

#include <algorithm>
#include <numeric>

namespace orrery::swarm {
namespace {

constexpr std::uint32_t grain = 2048;

// In place of a cell, for the dead: before, on and after the tick on which their death is told.
constexpr std::uint32_t untold = 0xFFFF'FFFD;
constexpr std::uint32_t due = 0xFFFF'FFFE;
constexpr std::uint32_t told = 0xFFFF'FFFF;

std::uint32_t age(Boid& dead) {
    if (dead.dead_for > Swarm::death_delay) {
        return told;
    }
    return ++dead.dead_for > Swarm::death_delay ? due : untold;
}

/// The box has `cells`, and the grid one more on each side.
std::uint32_t cell_at(const Int3& position, const Int3& cells) {
    std::int32_t cell = 0;
    for (std::size_t axis = 3; axis-- > 0;) {
        cell = cell * (cells[axis] + 2) + (position[axis] >> 16) + 1;
    }
    return static_cast<std::uint32_t>(cell);
}

/// Game code may have written anything to the row, so it is first brought within bounds.
std::uint32_t place(Boid& boid, const Int3& cells) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        boid.position[axis] = std::clamp(boid.position[axis], 0, (cells[axis] << 16) - 1);
        boid.velocity[axis] = std::clamp(boid.velocity[axis], -top_velocity, top_velocity);
    }
    boid.flock %= Swarm::most_flocks;
    return cell_at(boid.position, cells);
}

/// Whether a boid in the line of cells along X that starts at `first` would be in a crowd.
bool has_crowd(const Grid& grid, std::uint32_t first) {
    const std::array<std::int32_t, 9> offsets = grid.line_offsets();
    const std::uint32_t* starts = grid.starts.data() + first;
    std::uint32_t fullest = 0;
    for (std::ptrdiff_t x = 1; x < grid.size[0] - 1; ++x) {
        std::uint32_t total = 0;
        for (const std::int32_t line : offsets) {
            total += starts[x + line + 3] - starts[x + line];
        }
        fullest = std::max(fullest, total);
    }
    return fullest > crowd;
}

/// The lines of cells along X that lie in or beside a crowd.
std::vector<std::uint32_t> lines_near_crowds(const Grid& grid) {
    const auto [width, height, depth] = grid.size;
    std::vector<bool> near(static_cast<std::size_t>(height) * depth);
    for (std::int32_t z = 1; z < depth - 1; ++z) {
        for (std::int32_t line = z * height + 1; line < (z + 1) * height - 1; ++line) {
            const std::int32_t first = line * width;
            if (grid.starts[first] != grid.starts[first + width] && has_crowd(grid, first)) {
                for (const std::int32_t middle : {line - height, line, line + height}) {
                    std::fill_n(near.begin() + middle - 1, 3, true);
                }
            }
        }
    }
    std::vector<std::uint32_t> lines;
    for (std::uint32_t line = 0; line < near.size(); ++line) {
        if (near[line]) {
            lines.push_back(line);
        }
    }
    return lines;
}

/// Ten bits of each number are averaged, so that four million of them fit a 32-bit sum.
std::array<std::int16_t, shown_flock> stand_in_of(const Grid& grid, std::uint32_t cell) {
    const std::uint32_t begin = grid.starts[cell];
    const std::uint32_t count = grid.starts[cell + 1] - begin;
    std::array<std::uint32_t, shown_flock> sums{};
    for (std::uint32_t i = begin; i < begin + count; ++i) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            sums[shown_position + axis] += (grid.shown[shown_position + axis][i] & 16383) >> 4;
            sums[shown_velocity + axis] += (grid.shown[shown_velocity + axis][i] + 16384) >> 5;
        }
    }

    const auto mean = [&](std::size_t part) {
        return static_cast<std::int32_t>((sums[part] + count / 2) / count);
    };
    std::array<std::int16_t, shown_flock> stand_in{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int32_t corner = grid.shown[shown_position + axis][begin] & ~16383;
        stand_in[shown_position + axis] =
            static_cast<std::int16_t>(corner + mean(shown_position + axis) * 16 + 8);
        stand_in[shown_velocity + axis] =
            static_cast<std::int16_t>(mean(shown_velocity + axis) * 32 + 16 - 16384);
    }
    return stand_in;
}

} // namespace

Report CpuBackend::step(const Write<Boid>& boids, const Rule& rule) {
    open_rows(boids);
    find_cells(rule);
    Report report = count_cells();
    sort();
    show_boids(rule);
    make_stand_ins();
    jobs_.parallel_for(grid_.rows.size(), grain, [&](std::uint32_t begin, std::uint32_t end) {
        steer(grid_, rule, begin, end);
    });
    return report;
}

void CpuBackend::open_rows(const Write<Boid>& boids) {
    const orr_state& state = boids.world().abi();
    orr_query query{{{boids.table(), ORR_TERM_WRITE}}, 1, 0, boids.size()};
    blocks_.clear();
    for (orr_view view; state.next_view(&state, &query, &view);) {
        for (std::uint32_t row = 0; row < view.count && view.first + row < boids.size();
             row += ORR_BLOCK_ROWS) {
            blocks_.push_back(static_cast<Boid*>(view.rows[0]) + row);
        }
    }
    cells_.resize(boids.size());
}

void CpuBackend::find_cells(const Rule& rule) {
    grid_.size = with_border(rule.cells);
    jobs_.parallel_for(cells_.size(), grain, [&](std::uint32_t begin, std::uint32_t end) {
        const Int3 cells = rule.cells;
        for (std::uint32_t id = begin; id < end; ++id) {
            Boid& boid = boid_at(id);
            cells_[id] = boid.dead_for == 0 ? place(boid, cells) : age(boid);
        }
    });
}

Report CpuBackend::count_cells() {
    grid_.starts.assign(static_cast<std::size_t>(grid_.size[0] * grid_.size[1]) * grid_.size[2] + 1,
                        0);
    Report report{.alive = static_cast<std::uint32_t>(cells_.size())};
    for (std::uint32_t id = 0; id < cells_.size(); ++id) {
        const std::uint32_t cell = cells_[id];
        if (cell < untold) {
            ++grid_.starts[cell];
        } else if (cell != untold) {
            --report.alive;
            if (cell == due) {
                report.deaths.push_back(death_of(id, boid_at(id)));
            }
        }
    }
    return report;
}

/// Each count becomes its cell's end, and falls to the cell's start as the cell is filled.
void CpuBackend::sort() {
    std::partial_sum(grid_.starts.begin(), grid_.starts.end(), grid_.starts.begin());
    grid_.rows.resize(grid_.starts.back());
    for (auto id = static_cast<std::uint32_t>(cells_.size()); id-- > 0;) {
        if (const std::uint32_t cell = cells_[id]; cell < untold) {
            grid_.rows[--grid_.starts[cell]] = &boid_at(id);
        }
    }
}

void CpuBackend::show_boids(const Rule& rule) {
    grid_.cells.resize(grid_.rows.size());

    // The parts are read side by side, so they are staggered across the cache's sets.
    const std::size_t stride = (grid_.rows.size() + widest_vector + 2047) / 2048 * 2048 + 288;
    shown_.resize(stride * shown_count);
    for (std::size_t part = 0; part < shown_count; ++part) {
        grid_.shown[part] = shown_.data() + part * stride;
    }

    jobs_.parallel_for(grid_.rows.size(), grain, [&](std::uint32_t begin, std::uint32_t end) {
        for (std::uint32_t i = begin; i < end; ++i) {
            prefetch(*grid_.rows[std::min(i + 24, end - 1)]);
            const Boid& boid = *grid_.rows[i];
            grid_.cells[i] = cell_at(boid.position, rule.cells);
            for (std::size_t axis = 0; axis < 3; ++axis) {
                grid_.shown[shown_position + axis][i] =
                    static_cast<std::int16_t>(boid.position[axis] >> 2);
                grid_.shown[shown_velocity + axis][i] =
                    static_cast<std::int16_t>(boid.velocity[axis] >> 6);
            }
            grid_.shown[shown_flock][i] = boid.flock;
        }
    });
}

void CpuBackend::make_stand_ins() {
    grid_.stand_ins.resize(grid_.starts.size() - 1);
    const std::vector<std::uint32_t> lines = lines_near_crowds(grid_);
    const auto width = static_cast<std::uint32_t>(grid_.size[0]);
    jobs_.parallel_for(lines.size(), 32, [&](std::uint32_t begin, std::uint32_t end) {
        for (const std::uint32_t line : std::span(lines).subspan(begin, end - begin)) {
            for (std::uint32_t cell = line * width; cell < (line + 1) * width; ++cell) {
                if (grid_.starts[cell] != grid_.starts[cell + 1]) {
                    grid_.stand_ins[cell] = stand_in_of(grid_, cell);
                }
            }
        }
    });
}

} // namespace orrery::swarm
