// The recipes that make tile maps. Each leaves a border of rock, and digs only where it has a way
// to, so all its floor can be reached from the start.
#pragma once

#include <orrery/tile_map.hpp>

namespace orrery::streaming {

/// A cave: the cells that a walker passes on its way from the middle.
const orr_tile_map* random_walk(const Load& load);

/// Rectangular rooms, and corridors along their shortest spanning tree.
const orr_tile_map* rooms_and_corridors(const Load& load);

} // namespace orrery::streaming
