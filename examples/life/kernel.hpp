// The next generation of one strip of cells, in the widest vectors that the processor has.
#pragma once

#include "rule.hpp"

#include <array>
#include <cstdint>

namespace life {

/// A strip and what lies around it. Each array runs west, middle, east.
struct Neighbourhood {
    std::array<const std::uint64_t*, 3> strips{}; ///< Whole strips, whatever `height` is.
    std::array<std::uint64_t, 3> line_above{};
    std::array<std::uint64_t, 3> line_below{};
    std::uint32_t west_width = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
};

struct Outcome {
    std::uint32_t population = 0;
    bool changed = false;
};

/// Fills the whole of the strip `next`, with dead cells past the width and the height.
using Kernel = Outcome (*)(const Neighbourhood& around, Rule rule, std::uint64_t* next);

Kernel best_kernel();

} // namespace life
