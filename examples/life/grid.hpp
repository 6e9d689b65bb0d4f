// Where the cells lie in their table.
//
// A strip is 64 cells wide and 256 high, with one word for each line. A tile is two strips side by
// side, and fills one block of 64 rows, which is the unit that the engine hashes. A tile in which
// nothing lives is absent. Tiles are numbered as on the largest grid, row by row.
#pragma once

#include "tables.hpp"

#include <orrery/random.hpp>
#include <orrery/table.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace life {

struct Pattern;

inline constexpr std::uint32_t strip_width = 64;
inline constexpr std::uint32_t tile_strips = 2;
inline constexpr std::uint32_t tile_width = tile_strips * strip_width;
inline constexpr std::uint32_t tile_height = 256;
inline constexpr std::uint32_t tiles_across = largest_size / tile_width;

inline constexpr std::uint32_t strip_bands = 4;
inline constexpr std::uint32_t band_height = tile_height / strip_bands;

/// Its lines are in four bands, whose words take turns: lines 0, 64, 128, 192, 1, 65 and so on. So
/// a vector holds one line of each band, and the next vector holds the lines below those.
struct Strip {
    std::array<std::uint64_t, tile_height> words;

    std::uint64_t& operator[](std::uint32_t line) { return words[place_of(line)]; }
    std::uint64_t operator[](std::uint32_t line) const { return words[place_of(line)]; }

    static constexpr std::uint32_t place_of(std::uint32_t line) {
        return line % band_height * strip_bands + line / band_height;
    }
};

using Tile = std::array<Strip, tile_strips>;
static_assert(sizeof(Tile) == ORR_BLOCK_ROWS * sizeof(Cells));

/// A word with its first `count` cells alive, from 1 to 64.
constexpr std::uint64_t first_cells(std::uint32_t count) {
    return ~std::uint64_t{0} >> (strip_width - count);
}

constexpr std::uint32_t parts_for(std::uint32_t size, std::uint32_t part) {
    return (size + part - 1) / part;
}

/// The box around the living cells; all zeros if there are none.
struct Bounds {
    std::uint32_t left = 0;
    std::uint32_t top = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
};
ORRERY_STRUCT(Bounds, left, top, width, height);

/// Reads the cells in place. It must not outlive the running system, and misses tiles that are
/// added.
class Grid {
public:
    /// It may take the first and the last `margin` lines as dead, which saves finding their tiles.
    Grid(const orrery::Read<Cells>& cells, std::uint32_t size, std::uint32_t margin = 0);

    [[nodiscard]] std::uint32_t size() const { return size_; }
    [[nodiscard]] std::uint32_t strip_columns() const { return parts_for(size_, strip_width); }
    [[nodiscard]] std::uint32_t tile_columns() const { return parts_for(size_, tile_width); }
    [[nodiscard]] std::uint32_t tile_rows() const { return parts_for(size_, tile_height); }

    /// The last column and the last row of strips may be cut short by the grid's edge.
    [[nodiscard]] std::uint32_t width_of(std::uint32_t column) const {
        return std::min(strip_width, size_ - column * strip_width);
    }
    [[nodiscard]] std::uint32_t height_of(std::uint32_t row) const {
        return std::min(tile_height, size_ - row * tile_height);
    }

    /// The numbers of the tiles in which something lives, in ascending order.
    [[nodiscard]] std::span<const std::uint32_t> living() const { return living_; }
    [[nodiscard]] bool has(std::uint32_t tile) const { return tiles_[tile] != nullptr; }

    /// Past the last column or row, and in an absent tile, all its cells are dead.
    [[nodiscard]] const Strip& strip(std::uint32_t column, std::uint32_t row) const {
        const bool inside = column < strip_columns() && row < tile_rows();
        const Tile* tile = inside ? tiles_[row * tiles_across + column / tile_strips] : nullptr;
        return tile != nullptr ? (*tile)[column % tile_strips] : dead_strip;
    }

    /// The 64 cells of a line from `x` on.
    [[nodiscard]] std::uint64_t word_at(std::uint32_t x, std::uint32_t y) const;

    [[nodiscard]] Bounds bounds() const;

private:
    alignas(64) static constexpr Strip dead_strip{};

    std::uint32_t size_;
    std::vector<const Tile*> tiles_;
    std::vector<std::uint32_t> living_;
};

/// Writes a tile, or erases it if it has no population.
void store_tile(const orrery::Write<Cells>& cells, std::uint32_t number, const Tile& tile,
                std::uint32_t population);

/// Each replaces all the cells, and returns the population. In a soup, half of them are alive.
std::uint64_t lay_soup(const orrery::Write<Cells>& cells, std::uint32_t size,
                       orrery::Random random);

/// The pattern must fit. It is centred.
std::uint64_t lay_pattern(const orrery::Write<Cells>& cells, std::uint32_t size,
                          const Pattern& pattern);

} // namespace life
