// Builds the floors and walls of each entity that has a `tile_level`.
#pragma once

#include <orrery/components/tile_level.hpp>
#include <orrery/plugin.hpp>

#include <functional>
#include <vector>

namespace orrery::streaming {

/// Builds a level for the first time, from the seed of the world, and returns its boxes.
using BuildLevel = std::function<std::vector<Entity>(Entity, const TileLevel&, std::uint64_t)>;

/// Adds the systems `build_levels`, at startup, and `renew_levels`, in the phase `logic`.
BuildLevel add_tile_levels(Setup& setup);

} // namespace orrery::streaming
