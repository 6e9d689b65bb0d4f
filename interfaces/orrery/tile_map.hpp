// Makes and reads tile maps. A generator draws a `TileMap` and returns `map.keep(load)`; a reader
// says `TileMap(*resources.acquire<orr_tile_map>("recipe:rooms?seed=7"))`.
#pragma once

#include <orrery/abi/tile_map.h>
#include <orrery/resources.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

ORRERY_INTERFACE(orr_tile_map, ORR_TILE_MAP_ID);

namespace orrery {

enum class Tile : std::uint8_t {
    rock = ORR_TILE_ROCK,
    floor = ORR_TILE_FLOOR,
    corridor = ORR_TILE_CORRIDOR
};

/// A cell of a map, or a step from one to another.
struct MapCell {
    std::int32_t column = 0;
    std::int32_t row = 0;

    friend constexpr bool operator==(MapCell, MapCell) = default;
    friend constexpr MapCell operator+(MapCell a, MapCell b) {
        return {a.column + b.column, a.row + b.row};
    }
};

/// The steps to the cells that share a side with one: -Z, -X, +X and +Z.
inline constexpr std::array<MapCell, 4> map_sides{{{0, -1}, {-1, 0}, {1, 0}, {0, 1}}};

class TileMap {
public:
    static constexpr std::int32_t longest_side = ORR_TILE_MAP_LONGEST_SIDE;
    static constexpr std::uint32_t unreachable = UINT32_MAX;

    /// All rock.
    TileMap(std::int64_t columns, std::int64_t rows)
        : columns_(side(columns, "columns")), rows_(side(rows, "rows")),
          tiles_(static_cast<std::size_t>(columns * rows), ORR_TILE_ROCK) {}

    /// Copies it. Throws if it breaks the layout's rules.
    explicit TileMap(const orr_tile_map& map) : TileMap(map.columns, map.rows) {
        if (map.tiles == nullptr) {
            throw Error("the map has no tiles");
        }
        tiles_.assign(map.tiles, map.tiles + tiles_.size());
        start = {static_cast<std::int32_t>(map.start_column),
                 static_cast<std::int32_t>(map.start_row)};
        check_start();
    }

    [[nodiscard]] std::int32_t columns() const { return columns_; }
    [[nodiscard]] std::int32_t rows() const { return rows_; }

    [[nodiscard]] bool contains(MapCell cell) const {
        return cell.column >= 0 && cell.column < columns_ && cell.row >= 0 && cell.row < rows_;
    }

    /// Where a cell that the map contains lies in an array that goes row by row.
    [[nodiscard]] std::size_t index(MapCell cell) const {
        return static_cast<std::size_t>(std::int64_t{cell.row} * columns_ + cell.column);
    }

    /// Rock outside the map.
    [[nodiscard]] Tile at(MapCell cell) const {
        return contains(cell) ? static_cast<Tile>(tiles_[index(cell)]) : Tile::rock;
    }

    [[nodiscard]] bool is_floor(MapCell cell) const { return at(cell) != Tile::rock; }

    /// Throws outside the map.
    void set(MapCell cell, Tile tile) {
        if (!contains(cell)) {
            throw Error(describe(cell) + " lies outside the map of " + std::to_string(columns_) +
                        " by " + std::to_string(rows_));
        }
        tiles_[index(cell)] = static_cast<std::uint8_t>(tile);
    }

    /// Calls `body(cell)` row by row.
    template <class Body> void each(const Body& body) const {
        for (std::int32_t row = 0; row < rows_; ++row) {
            for (std::int32_t column = 0; column < columns_; ++column) {
                body(MapCell{column, row});
            }
        }
    }

    /// For each cell's `index`, the fewest steps to it over floor and across sides.
    [[nodiscard]] std::vector<std::uint32_t> steps_from(MapCell first) const {
        std::vector<std::uint32_t> steps(tiles_.size(), unreachable);
        std::vector<MapCell> reached;
        const auto reach = [&](MapCell cell, std::uint32_t count) {
            if (is_floor(cell) && steps[index(cell)] == unreachable) {
                steps[index(cell)] = count;
                reached.push_back(cell);
            }
        };
        reach(first, 0);
        for (std::size_t done = 0; done < reached.size();) {
            const MapCell cell = reached[done++];
            for (const MapCell step : map_sides) {
                reach(cell + step, steps[index(cell)] + 1);
            }
        }
        return steps;
    }

    /// Copies it into memory that lives as long as the resource.
    [[nodiscard]] const orr_tile_map* keep(const Load& load) const {
        check_start();
        return load.keep(
            std::array{orr_tile_map{.struct_size = sizeof(orr_tile_map),
                                    .columns = static_cast<std::uint32_t>(columns_),
                                    .rows = static_cast<std::uint32_t>(rows_),
                                    .start_column = static_cast<std::uint32_t>(start.column),
                                    .start_row = static_cast<std::uint32_t>(start.row),
                                    .tiles = load.keep(tiles_)}});
    }

    MapCell start;

private:
    static std::int32_t side(std::int64_t cells, const std::string& name) {
        if (cells < 1 || cells > longest_side) {
            throw Error("a map has from 1 to " + std::to_string(longest_side) + ' ' + name +
                        ", not " + std::to_string(cells));
        }
        return static_cast<std::int32_t>(cells);
    }

    static std::string describe(MapCell cell) {
        return "column " + std::to_string(cell.column) + " of row " + std::to_string(cell.row);
    }

    void check_start() const {
        if (!is_floor(start)) {
            throw Error("the map starts at " + describe(start) + ", which is not floor");
        }
    }

    std::int32_t columns_;
    std::int32_t rows_;
    std::vector<std::uint8_t> tiles_;
};

} // namespace orrery
