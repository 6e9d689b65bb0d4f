// All that Life keeps: its settings, the cells, and the layers of the tower.
#pragma once

#include <orrery/reflect.hpp>

#include <array>
#include <cstdint>

namespace life {

inline constexpr std::uint32_t largest_size = 16384;
inline constexpr std::uint32_t widest_window = 512;
inline constexpr std::uint32_t most_layers = 4096;

/// The grid and its tower. An edit takes effect in the next tick.
struct Life {
    std::uint32_t size = 128; ///< Cells a side. An edit starts again.
    bool wrap = false;        ///< Opposite edges meet. Otherwise all is dead beyond them.
    orrery::Padding<3> padding;

    /// A file, whose living cells are centred. With none, a soup from the seed, half alive. An edit
    /// starts again.
    orrery::ResourceName pattern;

    orrery::Text rule;          ///< With none, that of the pattern, else B3/S23.
    std::uint32_t layers = 256; ///< The generations in the tower; zero is no tower.

    /// The tower shows this many cells a side, from the middle. An edit starts a new tower.
    std::uint32_t window = 256;

    /// The plugin sets it, from tick 0 on.
    std::uint64_t population = 0;
    std::uint64_t generation = 0;
    orrery::Text active_rule;
};
ORRERY_SINGLETON(Life, "life", (size, .min = 1, .max = largest_size), wrap, padding, pattern, rule,
                 (layers, .max = most_layers), (window, .min = 1, .max = widest_window), population,
                 generation, active_rule);

/// What the cells last started from. Once `life` says otherwise, they start again.
struct Start {
    orrery::ResourceName pattern;
    orrery::Text rule; ///< As the pattern's file has it.
    std::uint32_t rule_line = 0;
    std::uint32_t size = 0;
};
ORRERY_SINGLETON(Start, "life_start", pattern, rule, rule_line, (size, .max = largest_size));

/// Eight lines of 64 cells, each with its westmost cell in bit 0. `grid.hpp` says where they lie.
struct Cells {
    std::array<std::uint64_t, 8> lines{};
};
ORRERY_ROWS(Cells, "life_cells", lines);

/// The middle of one generation, in row `generation % most_layers`.
struct Layer {
    std::uint64_t generation = 0;
    orrery::Array<std::uint64_t> cells; ///< Line by line; each line starts a new word.
    std::uint32_t side = 0;
    std::uint32_t population = 0;
};
ORRERY_ROWS(Layer, "life_layer", generation, cells, (side, .max = widest_window), population);

/// Keeps its entity level with the top of the tower.
struct Rider {
    float height = 0; ///< Above the top.
};
ORRERY_COMPONENT(Rider, "life_rider", height);

} // namespace life
