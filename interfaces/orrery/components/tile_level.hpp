// The components with which the subsystem "streaming" builds a tile map.
// <orrery/abi/components/tile_level.h> has them for C, and docs/guides/generation.md says what they
// do. They are no standard tables: a scene that names one loads the subsystem.
#pragma once

#include <orrery/reflect.hpp>
#include <orrery/tile_map.hpp>

#include <algorithm>
#include <cstdint>

namespace orrery {

/// Gives its entity floors and walls, as children. In the entity's frame, the map's first corner is
/// at the origin and the floor's surface at a height of zero. Changing a field builds them again.
struct TileLevel {
    ResourceName map; ///< A recipe or a file that gives a tile map.

    /// Each value gives another map of the scene's seed. A recipe with its own `seed` ignores it.
    std::uint32_t variant = 0;

    float cell_size = 2;
    float wall_height = 2.5F;
    float floor_thickness = 0.5F;
    Color floor_color{0.3F, 0.28F, 0.25F};
    Color wall_color{0.4F, 0.38F, 0.36F};

    friend constexpr bool operator==(const TileLevel&, const TileLevel&) = default;

    /// The middle of a cell's floor, in the entity's frame.
    [[nodiscard]] DVec3 centre_of(MapCell cell) const {
        return {(cell.column + 0.5) * cell_size, 0, (cell.row + 0.5) * cell_size};
    }

    /// The cell under a point of that frame. One far outside any map gives a cell just outside.
    [[nodiscard]] MapCell cell_at(DVec3 point) const {
        const auto line = [this](double metres) {
            const double within = std::clamp(metres / cell_size, -1.0, 1.0 * TileMap::longest_side);
            return within >= 0 ? static_cast<std::int32_t>(within) : -1;
        };
        return {line(point.x), line(point.z)};
    }
};
ORRERY_REFLECT(TileLevel, "tile_level", ORR_TABLE_COMPONENT, 0, map, variant,
               (cell_size, .min = 0.01, .max = 1000), (wall_height, .above = 0, .max = 1000),
               (floor_thickness, .min = 0.01, .max = 1000), (floor_color, .min = 0),
               (wall_color, .min = 0));

/// The subsystem keeps one for each level that it has built.
struct TileLevelState {
    TileLevel built;  ///< What `tile_level` was then.
    ResourceName map; ///< With its seed, so that acquiring it gives this level's tiles.

    /// In the entity's frame.
    DVec3 start;    ///< The middle of the map's start.
    DVec3 farthest; ///< The middle of the first cell that takes the most steps from there.

    std::uint32_t steps = 0; ///< From the one to the other.
    std::uint32_t floor_cells = 0;
    std::uint32_t boxes = 0;
    std::uint32_t builds = 0; ///< Goes up each time that the level is built.
};
ORRERY_REFLECT(TileLevelState, "tile_level_state", ORR_TABLE_COMPONENT, ORR_TABLE_WORKING, built,
               map, start, farthest, steps, floor_cells, boxes, builds);

/// On each box of a level.
struct TileBox {
    bool wall = false; ///< Otherwise it is floor.
};
ORRERY_REFLECT(TileBox, "tile_box", ORR_TABLE_COMPONENT, ORR_TABLE_WORKING, wall);

} // namespace orrery
