/// The layout of a tile map resource: a level of square cells, seen from above.
#ifndef ORRERY_ABI_TILE_MAP_H
#define ORRERY_ABI_TILE_MAP_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

#define ORR_TILE_MAP_ID "orrery.tile_map/1"

enum { ORR_TILE_MAP_LONGEST_SIDE = 1024 };

/// Every tile but rock is floor. A generator may give the values from 128 meanings of its own.
enum { ORR_TILE_ROCK = 0, ORR_TILE_FLOOR = 1, ORR_TILE_CORRIDOR = 2 };

/// Columns run along +X and rows along +Z. All that lies outside is rock.
typedef struct orr_tile_map {
    uint32_t struct_size;
    uint32_t columns; ///< From 1 to ORR_TILE_MAP_LONGEST_SIDE, and so is `rows`.
    uint32_t rows;
    uint32_t start_column; ///< With `start_row`, a floor cell at which a player begins.
    uint32_t start_row;
    uint32_t padding;
    const uint8_t* tiles; ///< Row by row.
} orr_tile_map;

ORR_END_C
#endif
