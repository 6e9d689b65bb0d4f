#include "generation.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>
#include <utility>

namespace life {
namespace {

constexpr std::uint32_t tiles_a_job = 8;

struct Breeding {
    Kernels kernels;
    Rule rule;
    bool wrap;
};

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
        const std::uint64_t any = std::accumulate(strip.words.begin(), strip.words.end(),
                                                  std::uint64_t{0}, std::bit_or());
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

/// The tiles in which something may live in the next generation, in ascending order.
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
    awake.erase(std::ranges::unique(awake).begin(), awake.end());
    const auto living = awake.insert(awake.end(), grid.living().begin(), grid.living().end());
    std::ranges::inplace_merge(awake, living);
    return awake;
}

/// Advances the strips of one row of tiles.
class RowBreeder {
public:
    RowBreeder(const Grid& grid, std::uint32_t row, const Breeding& breeding)
        : grid_(&grid), breeding_(breeding), rows_(around(row, grid.tile_rows(), breeding.wrap)),
          height_(grid.height_of(row)),
          last_line_above_(grid.height_of(std::min(rows_[0], grid.tile_rows() - 1)) - 1) {}

    Outcome advance(std::uint32_t number, Tile& next) const {
        Outcome outcome;
        std::uint32_t column = number % tiles_across * tile_strips;
        for (Strip& strip : next) {
            if (column == grid_->strip_columns()) {
                strip = {};
                continue;
            }
            advance(column, strip);
            clear_outside(column, strip);
            outcome.population += breeding_.kernels.population(strip);
            outcome.changed =
                outcome.changed || strip.words != grid_->strip(column, rows_[1]).words;
            ++column;
        }
        return outcome;
    }

private:
    void advance(std::uint32_t column, Strip& next) const {
        const std::array columns = around(column, grid_->strip_columns(), breeding_.wrap);
        Neighbourhood near;
        near.west_width = grid_->width_of(std::min(columns[0], grid_->strip_columns() - 1));
        near.width = grid_->width_of(column);

        // In a strip that the grid's edge cuts short, the line below goes into a copy.
        std::array<Strip, 3> copies;
        for (std::size_t i = 0; i < 3; ++i) {
            const Strip* strip = &grid_->strip(columns[i], rows_[1]);
            const std::uint64_t above = grid_->strip(columns[i], rows_[0])[last_line_above_];
            const std::uint64_t below = grid_->strip(columns[i], rows_[2])[0];
            if (height_ < tile_height && below != 0) {
                copies[i] = *strip;
                copies[i][height_] = below;
                strip = &copies[i];
            }
            const std::uint64_t* first = strip->words.data();
            const std::uint64_t* last = first + tile_height - strip_bands;
            near.strips[i] = first;
            near.above[i] = {above, last[0], last[1], last[2]};
            near.below[i] = {first[1], first[2], first[3], below};
        }
        breeding_.kernels.advance(near, breeding_.rule, next);
    }

    void clear_outside(std::uint32_t column, Strip& strip) const {
        if (const std::uint32_t width = grid_->width_of(column); width < strip_width) {
            for (std::uint64_t& line : strip.words) {
                line &= first_cells(width);
            }
        }
        for (std::uint32_t line = height_; line < tile_height; ++line) {
            strip[line] = 0;
        }
    }

    const Grid* grid_;
    Breeding breeding_;
    std::array<std::uint32_t, 3> rows_;
    std::uint32_t height_;
    std::uint32_t last_line_above_;
};

} // namespace

// A row of tiles is stored once the row below has read it, while both are still in the cache. The
// first waits to the end, for the last may wrap around to it.
std::uint64_t Breeder::advance(const orrery::Write<Cells>& cells, std::uint32_t size, bool wrap,
                               Rule rule) {
    const Grid grid(cells, size);
    const Breeding breeding{kernels_, rule, wrap};
    const auto make = [&](TileRow& row, std::span<const std::uint32_t> numbers) {
        const RowBreeder breeder(grid, numbers[0] / tiles_across, breeding);
        row.numbers = numbers;
        row.tiles.resize(std::max(row.tiles.size(), numbers.size()));
        jobs_.parallel_for(
            numbers.size(), tiles_a_job, [&](std::uint32_t begin, std::uint32_t end) {
                for (std::uint32_t i = begin; i < end; ++i) {
                    row.tiles[i].outcome = breeder.advance(numbers[i], row.tiles[i].tile);
                }
            });
    };

    const std::vector<std::uint32_t> awake = awake_tiles(grid, wrap, rule);
    auto& [first, above, present] = rows_;
    first.numbers = above.numbers = {};
    std::uint64_t population = 0;
    for (auto begin = awake.begin(); begin != awake.end();) {
        const auto end =
            std::lower_bound(begin, awake.end(), (*begin / tiles_across + 1) * tiles_across);
        make(present, {begin, end});
        population += above.store(cells);
        std::swap(present, begin == awake.begin() ? first : above);
        begin = end;
    }
    population += above.store(cells);
    return population + first.store(cells);
}

std::uint64_t Breeder::TileRow::store(const orrery::Write<Cells>& cells) const {
    std::uint64_t population = 0;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const auto& [tile, outcome] = tiles[i];
        if (outcome.changed) {
            store_tile(cells, numbers[i], tile, outcome.population);
        }
        population += outcome.population;
    }
    return population;
}

} // namespace life
