/// The rows of the tables "tile_level", "tile_level_state" and "tile_box", which the subsystem
/// "streaming" declares. <orrery/components/tile_level.hpp> gives each field's meaning,
/// default and range.
#ifndef ORRERY_ABI_COMPONENTS_TILE_LEVEL_H
#define ORRERY_ABI_COMPONENTS_TILE_LEVEL_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

typedef struct orr_tile_level {
    orr_blob map;
    uint32_t variant;
    float cell_size;
    float wall_height;
    float floor_thickness;
    float floor_color[4];
    float wall_color[4];
} orr_tile_level;

typedef struct orr_tile_level_state {
    orr_tile_level built;
    orr_blob map;
    double start[3];
    double farthest[3];
    uint32_t steps;
    uint32_t floor_cells;
    uint32_t boxes;
    uint32_t builds;
} orr_tile_level_state;

typedef struct orr_tile_box {
    bool wall;
} orr_tile_box;

ORR_END_C
#endif
