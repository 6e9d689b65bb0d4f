// The robot's skin, which is made of rounded boxes.
#pragma once

#include "skeleton.hpp"

#include <vector>

namespace figure {

enum Paint : std::uint32_t { shell, accent, rubber, glass, glow, paint_count };

/// All that has one paint.
struct Surface {
    std::vector<orrery::Vec3> positions;
    std::vector<orrery::Vec3> normals;
    std::vector<std::array<std::uint16_t, 4>> joints; ///< The first has all the weight.
    std::vector<orrery::Vec3> blink;                  ///< The morph target that shuts the eyes.
    std::vector<std::uint32_t> indices;
};

std::array<Surface, paint_count> make_body();

} // namespace figure
