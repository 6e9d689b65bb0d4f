#include "generation.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace life {
namespace {

constexpr std::uint32_t tiles_a_job = 16;

/// The places before, at and after `place` among `count`. Past a dead edge lies `count`.
std::array<std::uint32_t, 3> around(std::uint32_t place, std::uint32_t count, bool wrap) {
    const std::uint32_t before_first = wrap ? count - 1 : count;
    return {place > 0 ? place - 1 : before_first, place,
            wrap && place + 1 == count ? 0 : place + 1};
}

/// Whether anything lives on the first and on the last line or column of a tile. The middle entry
/// is true, so that these line up with `around`.
struct Edges {
    std::array<bool, 3> across;
    std::array<bool, 3> down;
};

Edges living_edges(const Grid& grid, std::uint32_t tile) {
    const std::uint32_t row = tile / tiles_across;
    const std::uint32_t first = tile % tiles_across * tile_strips;
    const std::uint32_t last = std::min(first + tile_strips, grid.strip_columns()) - 1;
    const auto lives_in_column = [&](std::uint32_t column, std::uint32_t bit) {
        const Strip& strip = grid.strip(column, row);
        const std::uint64_t any =
            std::accumulate(strip.begin(), strip.end(), std::uint64_t{0}, std::bit_or());
        return (any >> bit & 1U) != 0;
    };
    const auto lives_in_line = [&](std::uint32_t line) {
        static_assert(tile_strips == 2);
        return (grid.strip(first, row)[line] | grid.strip(last, row)[line]) != 0;
    };
    return {{lives_in_column(first, 0), true, lives_in_column(last, grid.width_of(last) - 1)},
            {lives_in_line(0), true, lives_in_line(grid.height_of(row) - 1)}};
}

/// Adds the absent tiles around this one in which one of its cells may cause a birth.
void wake_neighbours(const Grid& grid, std::uint32_t tile, bool wrap,
                     std::vector<std::uint32_t>& awake) {
    const std::array columns = around(tile % tiles_across, grid.tile_columns(), wrap);
    const std::array rows = around(tile / tiles_across, grid.tile_rows(), wrap);
    std::optional<Edges> edges;
    for (std::size_t y = 0; y < 3; ++y) {
        for (std::size_t x = 0; x < 3; ++x) {
            const std::uint32_t other = rows[y] * tiles_across + columns[x];
            if (columns[x] == grid.tile_columns() || rows[y] == grid.tile_rows() ||
                grid.has(other)) {
                continue;
            }
            edges = edges ? edges : living_edges(grid, tile);
            if (edges->across[x] && edges->down[y]) {
                awake.push_back(other);
            }
        }
    }
}

/// The tiles in which something may live in the next generation.
std::vector<std::uint32_t> awake_tiles(const Grid& grid, bool wrap, Rule rule) {
    std::vector<std::uint32_t> awake;
    if ((rule.births & 1U) != 0) {
        // Under B0, cells are born far from any other.
        for (std::uint32_t row = 0; row < grid.tile_rows(); ++row) {
            for (std::uint32_t column = 0; column < grid.tile_columns(); ++column) {
                awake.push_back(row * tiles_across + column);
            }
        }
        return awake;
    }
    for (const std::uint32_t tile : grid.living()) {
        wake_neighbours(grid, tile, wrap, awake);
    }
    std::ranges::sort(awake);
    awake.erase(std::unique(awake.begin(), awake.end()), awake.end());
    awake.insert(awake.end(), grid.living().begin(), grid.living().end());
    return awake;
}

Neighbourhood neighbourhood_of(const Grid& grid, std::uint32_t column, std::uint32_t row,
                               bool wrap) {
    const std::array columns = around(column, grid.strip_columns(), wrap);
    const std::array rows = around(row, grid.tile_rows(), wrap);
    const std::uint32_t last_line = grid.height_of(std::min(rows[0], grid.tile_rows() - 1)) - 1;
    Neighbourhood near{.west_width = grid.width_of(std::min(columns[0], grid.strip_columns() - 1)),
                       .width = grid.width_of(column),
                       .height = grid.height_of(row)};
    for (std::size_t i = 0; i < 3; ++i) {
        near.strips[i] = grid.strip(columns[i], row).data();
        near.line_above[i] = grid.strip(columns[i], rows[0])[last_line];
        near.line_below[i] = grid.strip(columns[i], rows[2])[0];
    }
    return near;
}

} // namespace

std::uint64_t Breeder::advance(const orrery::Write<Cells>& cells, std::uint32_t size, bool wrap,
                               Rule rule) {
    const Grid grid(cells, size);
    const std::vector<std::uint32_t> awake = awake_tiles(grid, wrap, rule);
    next_.resize(std::max(next_.size(), awake.size()));

    const auto advance_tile = [&](std::uint32_t number, Tile& tile) {
        Outcome whole;
        std::uint32_t column = number % tiles_across * tile_strips;
        for (Strip& strip : tile) {
            if (column == grid.strip_columns()) {
                strip = {};
                continue;
            }
            const Outcome part = kernel_(
                neighbourhood_of(grid, column++, number / tiles_across, wrap), rule, strip.data());
            whole = {whole.population + part.population, whole.changed || part.changed};
        }
        return whole;
    };
    jobs_.parallel_for(awake.size(), tiles_a_job, [&](std::uint32_t begin, std::uint32_t end) {
        for (std::uint32_t i = begin; i < end; ++i) {
            next_[i].outcome = advance_tile(awake[i], next_[i].tile);
        }
    });

    std::uint64_t population = 0;
    for (std::size_t i = 0; i < awake.size(); ++i) {
        const auto& [tile, outcome] = next_[i];
        if (outcome.changed) {
            store_tile(cells, awake[i], tile, outcome.population);
        }
        population += outcome.population;
    }
    return population;
}

} // namespace life
