// Builds the floors and walls of each entity that has a `tile_level`.
#pragma once

#include <orrery/plugin.hpp>

namespace orrery::streaming {

/// Adds the systems `build_levels`, at startup, and `renew_levels`, in the phase `logic`.
void add_tile_levels(Setup& setup);

} // namespace orrery::streaming
