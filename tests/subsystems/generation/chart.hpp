// Reads a tile map through its C layout alone, and finds ways in it by a search of its own.
#pragma once

#include "support/test_engine.hpp"

#include <orrery/abi/tile_map.h>

#include <algorithm>
#include <string>
#include <vector>

namespace orrery::test {

struct Chart {
    Chart(const Engine& engine, const std::string& recipe) {
        const auto& map = *static_cast<const orr_tile_map*>(
            engine.kernel().resources.acquire(recipe, ORR_TILE_MAP_ID).data);
        columns = static_cast<int>(map.columns);
        rows = static_cast<int>(map.rows);
        start = static_cast<int>(map.start_row * map.columns + map.start_column);
        tiles.assign(map.tiles, map.tiles + std::size_t{map.columns} * map.rows);
    }

    friend bool operator==(const Chart&, const Chart&) = default;

    [[nodiscard]] bool floor(int column, int row) const {
        return column >= 0 && column < columns && row >= 0 && row < rows &&
               tiles[row * columns + column] != ORR_TILE_ROCK;
    }

    [[nodiscard]] int count(char tile) const {
        return static_cast<int>(std::ranges::count(tiles, tile));
    }

    [[nodiscard]] int floor_cells() const { return columns * rows - count(ORR_TILE_ROCK); }

    /// Element n has the cells that are n steps from the start.
    [[nodiscard]] std::vector<std::vector<int>> flood() const {
        Chart dry = *this;
        std::vector<std::vector<int>> rings(1);
        const auto wet = [&](int column, int row) {
            if (dry.floor(column, row)) {
                rings.back().push_back(row * columns + column);
                dry.tiles[rings.back().back()] = ORR_TILE_ROCK;
            }
        };
        wet(start % columns, start / columns);
        while (!rings.back().empty()) {
            rings.emplace_back();
            for (const int cell : rings[rings.size() - 2]) {
                wet(cell % columns - 1, cell / columns);
                wet(cell % columns + 1, cell / columns);
                wet(cell % columns, cell / columns - 1);
                wet(cell % columns, cell / columns + 1);
            }
        }
        rings.pop_back();
        return rings;
    }

    int columns;
    int rows;
    int start;
    std::string tiles;
};

} // namespace orrery::test
