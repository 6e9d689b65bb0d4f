// The grid of air, and how odours enter it, move through it and are read from it.
#pragma once

#include "scent.h"

#include <orrery/table.hpp>

#include <array>
#include <cstdint>

namespace scent {

using Odours = std::array<float, SCENT_ODOURS>;

/// A grid of air, through which up to four odours spread.
struct Air {
    orrery::DVec3 corner{-8, 0, -8}; ///< The grid's lowest.
    std::array<std::uint32_t, 3> cells{32, 8, 32};
    float cell_size = 0.5F;
    orrery::Vec3 wind;
    orrery::Vec3 sway; ///< The wind swings by this much to either side, once in `sway_seconds`.
    float sway_seconds = 5;
    float diffusivity = 0.05F; ///< Square metres a second.
    Odours decay{};            ///< An odour falls by a factor of e in `1 / decay` seconds.

    /// Whether the two ends of each axis are closed. Beyond an open end the air is clean.
    std::array<bool, 3> walls{false, true, false};
    orrery::Padding<5> padding;

    [[nodiscard]] std::uint32_t cell_count() const { return cells[0] * cells[1] * cells[2]; }
};
ORRERY_SINGLETON(Air, "scent", corner, (cells, .min = 1, .max = 128), (cell_size, .min = 0.001),
                 wind, sway, (sway_seconds, .above = 0), (diffusivity, .min = 0), (decay, .min = 0),
                 walls, padding);

/// Its row is `x + cells[0] * (y + cells[1] * z)`.
struct Cell {
    Odours amounts{};
};
ORRERY_ROWS(Cell, "scent_cell", amounts);

/// Fills the grid with clean air if it is new, or its number of cells was edited.
void fit(const Air& air, const orrery::Write<Cell>& cells);

/// Carries, spreads and decays the odours for `dt` seconds from `time`.
void advance(const Air& air, const orrery::Write<Cell>& cells, orrery::Jobs jobs, double time,
             float dt);

void release(const Air& air, const orrery::Write<Cell>& cells, orrery::DVec3 point, Odours amounts);

/// The amounts in a cubic metre.
Odours sample(const Air& air, const orrery::Read<Cell>& cells, orrery::DVec3 point);

} // namespace scent
