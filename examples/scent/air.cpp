#include "air.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace scent {
namespace {

using namespace orrery;

constexpr std::uint32_t cells_per_job = 2048;
constexpr float most_substeps = 64;
constexpr float least_amount = 1e-20F; ///< Less counts as none, as subnormal numbers are slow.

/// The shares of its content that a cell gives to its two neighbours along an axis, in one step.
struct Shares {
    float ahead = 0;
    float behind = 0;
};

/// Their difference moves a puff by `wind * dt`, and their sum adds `2 * diffusivity * dt` to its
/// variance, both exactly. Where that would take a negative share, it spreads a little more.
Shares shares_of(const Air& air, float wind, float dt) {
    const float drift = wind * dt / air.cell_size;
    const float spread = 2 * air.diffusivity * dt / (air.cell_size * air.cell_size);
    const float sum = std::max(spread + drift * drift, std::abs(drift));
    return {(sum + drift) / 2, (sum - drift) / 2};
}

/// Enough that no cell gives away more than half of what it holds.
int substeps_for(const Air& air, Vec3 wind, float dt) {
    const float rate = (length(wind) + 2 * air.diffusivity / air.cell_size) / air.cell_size;
    const float count = 2 * rate * dt + 1;
    if (!(count <= most_substeps)) {
        throw Error(
            "the wind or the diffusivity is too great for cells this small; raise scent.cell_size");
    }
    return static_cast<int>(count);
}

/// What leaves one cell enters the next, so nothing is made or lost. Each job writes only its own
/// cells of `after`, so the number of threads cannot matter.
void flow(const Air& air, std::size_t axis, Shares shares, const std::vector<Cell>& before,
          std::vector<Cell>& after, Jobs jobs) {
    const std::uint32_t stride = std::array{1U, air.cells[0], air.cells[0] * air.cells[1]}[axis];
    const float leak = air.walls[axis] ? 0 : 1;
    jobs.parallel_for(before.size(), cells_per_job, [&](std::uint32_t begin, std::uint32_t end) {
        for (std::uint32_t i = begin; i < end; ++i) {
            const std::uint32_t place = i / stride % air.cells[axis];
            const bool first = place == 0;
            const bool last = place == air.cells[axis] - 1;
            const Odours here = before[i].amounts;
            const Odours behind = first ? Odours{} : before[i - stride].amounts;
            const Odours ahead = last ? Odours{} : before[i + stride].amounts;
            for (std::size_t odour = 0; odour < SCENT_ODOURS; ++odour) {
                const float in = shares.ahead * behind[odour] - shares.behind * here[odour];
                const float out = shares.ahead * here[odour] - shares.behind * ahead[odour];
                after[i].amounts[odour] =
                    here[odour] + (in * (first ? leak : 1) - out * (last ? leak : 1));
            }
        }
    });
}

void decay(const Air& air, float dt, std::vector<Cell>& cells) {
    Odours kept{};
    std::ranges::transform(air.decay, kept.begin(),
                           [dt](float rate) { return orrery::exp(-rate * dt); });
    for (Cell& cell : cells) {
        for (std::size_t odour = 0; odour < SCENT_ODOURS; ++odour) {
            const float left = cell.amounts[odour] * kept[odour];
            cell.amounts[odour] = left > least_amount ? left : 0;
        }
    }
}

/// Calls `visit(row, weight)` for the eight cells around a point, if it is in the grid. The weights
/// add up to one. A save may lack any of those rows.
template <class Visit>
void each_cell_around(const Air& air, const Read<Cell>& cells, DVec3 point, const Visit& visit) {
    const DVec3 offset = (point - air.corner) / air.cell_size;
    std::array place{offset.x, offset.y, offset.z};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const bool inside = place[axis] >= 0 && place[axis] <= air.cells[axis];
        if (!inside || cells.size() != air.cell_count()) {
            return;
        }
        place[axis] = std::max(place[axis] - 0.5, 0.0);
    }
    for (std::uint32_t corner = 0; corner < 8; ++corner) {
        std::uint32_t row = 0;
        double weight = 1;
        for (const std::size_t axis : {2, 1, 0}) {
            const auto below = static_cast<std::uint32_t>(place[axis]);
            const std::uint32_t step = corner >> axis & 1U;
            row = row * air.cells[axis] + std::min(below + step, air.cells[axis] - 1);
            weight *= step == 1 ? place[axis] - below : 1 - (place[axis] - below);
        }
        visit(row, static_cast<float>(weight));
    }
}

} // namespace

void fit(const Air& air, const Write<Cell>& cells) {
    if (cells.size() != air.cell_count()) {
        cells.erase(0, ORR_MAX_ROWS);
        cells.put(0, std::vector<Cell>(air.cell_count()));
    }
}

void advance(const Air& air, const Write<Cell>& cells, Jobs jobs, double time, float dt) {
    const auto swing = static_cast<float>(orrery::sin(2 * ORR_PI * time / air.sway_seconds));
    const Vec3 wind = air.wind + air.sway * swing;
    const int substeps = substeps_for(air, wind, dt);

    std::vector<Cell> now;
    now.reserve(cells.size());
    cells.each([&](std::uint32_t /*row*/, const Cell& cell) { now.push_back(cell); });
    std::vector<Cell> next(now.size());
    for (int substep = 0; substep < substeps; ++substep) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const float speed = std::array{wind.x, wind.y, wind.z}[axis];
            flow(air, axis, shares_of(air, speed, dt / static_cast<float>(substeps)), now, next,
                 jobs);
            now.swap(next);
        }
    }
    decay(air, dt, now);
    cells.put(0, now);
}

void release(const Air& air, const Write<Cell>& cells, DVec3 point, Odours amounts) {
    each_cell_around(air, cells, point, [&](std::uint32_t row, float weight) {
        if (Cell* cell = cells.edit_at(row)) {
            for (std::size_t odour = 0; odour < SCENT_ODOURS; ++odour) {
                cell->amounts[odour] += amounts[odour] * weight;
            }
        }
    });
}

Odours sample(const Air& air, const Read<Cell>& cells, DVec3 point) {
    const float volume = air.cell_size * air.cell_size * air.cell_size;
    Odours found{};
    each_cell_around(air, cells, point, [&](std::uint32_t row, float weight) {
        if (const Cell* cell = cells.at(row)) {
            for (std::size_t odour = 0; odour < SCENT_ODOURS; ++odour) {
                found[odour] += cell->amounts[odour] * weight / volume;
            }
        }
    });
    return found;
}

} // namespace scent
