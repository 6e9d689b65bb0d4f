#pragma once

#include "hull.hpp"
#include "surface.hpp"

namespace orrery::physics {

struct ShapeData {
    Bounds bounds;
    float reach = 0;
    Hull hull;                              ///< Empty unless it is a hull.
    std::unique_ptr<const Surface> surface; ///< Null unless it is a mesh or a height field.
};

} // namespace orrery::physics
