// The game's pictures, as recipes.
#pragma once

#include <orrery/image.hpp>

namespace meadow {

/// The atlas has eight cells a row, and a cell is one metre.
inline constexpr int cell_side = 16;

/// The first cell of each thing in the atlas. A scene file gives these as numbers.
namespace cell {
enum : std::uint32_t {
    idle = 0,
    run = 2,
    leap = 6,
    coin = 8,
    grass = 16,
    soil = 17,
    crate = 18,
    logs = 19,
    flowers = 20
};
}

const orr_rgba_image* make_atlas(const orrery::Load& load);

/// A dusk of 320x180 pixels, whose left and right edges match.
const orr_rgba_image* make_backdrop(const orrery::Load& load);

} // namespace meadow
