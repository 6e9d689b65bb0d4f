// The next generation of one strip of cells, in the widest vectors that the processor has.
#pragma once

#include "grid.hpp"
#include "rule.hpp"

#include <array>
#include <cstdint>

namespace life {

/// One line for each band of a strip.
using BandLines = std::array<std::uint64_t, strip_bands>;

/// A strip and what lies around it. Each array runs west, middle, east.
struct Neighbourhood {
    std::array<const std::uint64_t*, 3> strips;
    std::array<BandLines, 3> above; ///< The lines before the first of each band.
    std::array<BandLines, 3> below; ///< The lines after the last.
    std::uint32_t west_width;
    std::uint32_t width;
};

struct Kernels {
    /// Fills all of `next`. The cells past its width mean nothing.
    void (*advance)(const Neighbourhood& around, Rule rule, Strip& next);

    std::uint32_t (*population)(const Strip& strip);
};

Kernels best_kernels();

} // namespace life
