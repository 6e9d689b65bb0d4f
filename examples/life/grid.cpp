#include "grid.hpp"

#include "pattern.hpp"

#include <algorithm>
#include <bit>
#include <map>

namespace life {
namespace {

using orrery::Write;

std::uint32_t store_counted(const Write<Cells>& cells, std::uint32_t number, const Tile& tile) {
    std::uint32_t population = 0;
    for (const Strip& strip : tile) {
        for (const std::uint64_t line : strip.words) {
            population += static_cast<std::uint32_t>(std::popcount(line));
        }
    }
    store_tile(cells, number, tile, population);
    return population;
}

} // namespace

Grid::Grid(const orrery::Read<Cells>& cells, std::uint32_t size, std::uint32_t margin)
    : size_(size), tiles_(std::size_t{tile_rows()} * tiles_across) {
    const orr_state& state = cells.world().abi();
    constexpr std::uint32_t rows_across = tiles_across * ORR_BLOCK_ROWS;
    orr_query query{{{cells.table(), ORR_TERM_READ}},
                    1,
                    margin / tile_height * rows_across,
                    parts_for(size - margin, tile_height) * rows_across};
    for (orr_view view; state.next_view(&state, &query, &view);) {
        for (std::uint32_t block = 0; block < view.count / ORR_BLOCK_ROWS; ++block) {
            const std::uint32_t number = view.first / ORR_BLOCK_ROWS + block;
            if (view.mask[block] == ~std::uint64_t{0} && number % tiles_across < tile_columns()) {
                tiles_[number] = static_cast<const Tile*>(view.rows[0]) + block;
                living_.push_back(number);
            }
        }
    }
}

std::uint64_t Grid::word_at(std::uint32_t x, std::uint32_t y) const {
    const auto line_of = [&](std::uint32_t column) {
        return strip(column, y / tile_height)[y % tile_height];
    };
    const std::uint32_t shift = x % strip_width;
    const std::uint64_t west = line_of(x / strip_width) >> shift;
    return shift == 0 ? west : west | line_of(x / strip_width + 1) << (strip_width - shift);
}

Bounds Grid::bounds() const {
    std::uint32_t left = size_;
    std::uint32_t top = size_;
    std::uint32_t right = 0;
    std::uint32_t bottom = 0;
    for (const std::uint32_t number : living_) {
        for (std::uint32_t word = 0; word < tile_strips * tile_height; ++word) {
            const std::uint32_t x =
                number % tiles_across * tile_width + word / tile_height * strip_width;
            const std::uint32_t y = number / tiles_across * tile_height + word % tile_height;
            if (const std::uint64_t line = word_at(x, y); line != 0) {
                left = std::min(left, x + static_cast<std::uint32_t>(std::countr_zero(line)));
                right = std::max(right, x + static_cast<std::uint32_t>(std::bit_width(line)));
                top = std::min(top, y);
                bottom = std::max(bottom, y + 1);
            }
        }
    }
    return right == 0 ? Bounds{} : Bounds{left, top, right - left, bottom - top};
}

void store_tile(const Write<Cells>& cells, std::uint32_t number, const Tile& tile,
                std::uint32_t population) {
    if (population == 0) {
        cells.erase(number * ORR_BLOCK_ROWS, ORR_BLOCK_ROWS);
    } else {
        cells.put(number * ORR_BLOCK_ROWS, {reinterpret_cast<const Cells*>(&tile), ORR_BLOCK_ROWS});
    }
}

std::uint64_t lay_soup(const Write<Cells>& cells, std::uint32_t size, orrery::Random random) {
    cells.erase(0, ORR_MAX_ROWS);
    const Grid grid(cells, size);
    std::uint64_t population = 0;
    for (std::uint32_t row = 0; row < grid.tile_rows(); ++row) {
        for (std::uint32_t first = 0; first < grid.strip_columns(); first += tile_strips) {
            Tile tile{};
            for (std::uint32_t i = 0; i < tile_strips && first + i < grid.strip_columns(); ++i) {
                const std::uint64_t inside = first_cells(grid.width_of(first + i));
                for (std::uint32_t line = 0; line < grid.height_of(row); ++line) {
                    tile[i][line] = random.bits() & inside;
                }
            }
            population += store_counted(cells, row * tiles_across + first / tile_strips, tile);
        }
    }
    return population;
}

std::uint64_t lay_pattern(const Write<Cells>& cells, std::uint32_t size, const Pattern& pattern) {
    std::map<std::uint32_t, Tile> tiles;
    for (const Run& run : pattern.runs) {
        const std::uint32_t y = (size - pattern.height) / 2 + static_cast<std::uint32_t>(run.y);
        std::uint32_t x = (size - pattern.width) / 2 + static_cast<std::uint32_t>(run.x);
        for (const std::uint32_t end = x + static_cast<std::uint32_t>(run.length); x < end;) {
            const std::uint32_t count = std::min(end - x, strip_width - x % strip_width);
            Tile& tile = tiles[y / tile_height * tiles_across + x / tile_width];
            Strip& strip = tile[x / strip_width % tile_strips];
            strip[y % tile_height] |= first_cells(count) << (x % strip_width);
            x += count;
        }
    }

    cells.erase(0, ORR_MAX_ROWS);
    std::uint64_t population = 0;
    for (const auto& [number, tile] : tiles) {
        population += store_counted(cells, number, tile);
    }
    return population;
}

} // namespace life
