// Measures how far solids overlap, from their poses alone and with no code of any engine.
#pragma once

#include "simulator.hpp"

#include <span>

namespace orrery::bench {

/// In metres. The mean is over the pairs that overlap.
struct Overlap {
    double deepest = 0;
    double mean = 0;
};

/// Of the layout's bodies at these poses, with each other and with its statics.
Overlap measure_overlap(const layouts::Layout& layout, std::span<const Pose> poses);

} // namespace orrery::bench
