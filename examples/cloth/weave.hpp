// The plugin's own kind of asset: a pattern of coloured cells, in a ".weave" file.
#pragma once

#include <orrery/math.hpp>
#include <orrery/resources.hpp>

#include <cstddef>

namespace cloth {

struct Weave {
    std::size_t width = 0;
    std::size_t height = 0;
    const orrery::Color* cells = nullptr;

    /// The pattern repeats.
    [[nodiscard]] orrery::Color at(std::size_t column, std::size_t row) const {
        return cells[row % height * width + column % width];
    }
};
ORRERY_INTERFACE(Weave, "example.weave/1");

/// A line "LETTER = RED GREEN BLUE" names a yarn, and one that starts with "#" is a comment. Each
/// other line is a row of cells, with a letter for each.
const Weave* load_weave(const orrery::Load& load);

} // namespace cloth
