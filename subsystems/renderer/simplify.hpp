// Makes a primitive's levels of detail, with meshoptimizer.
#pragma once

#include <orrery/abi/model.h>

#include <cstdint>
#include <vector>

namespace orrery::renderer {

/// A run of indices that stands in for a whole primitive.
struct Level {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    float error = 0; ///< How far it may stray from the primitive, in the units of its vertices.
};

struct Levels {
    std::vector<std::uint32_t> indices;
    std::vector<Level> levels; ///< The first is the primitive itself, and the errors rise.
};

Levels full_detail(const orr_primitive& primitive);

/// Each level has about half the triangles of the one before, and the same open edges.
Levels simplify(const orr_primitive& primitive);

} // namespace orrery::renderer
