// Patterns from RLE, plain text (.cells), Life 1.06 and Life 1.05 files.
#pragma once

#include <orrery/resources.hpp>

#include <cstdint>
#include <span>
#include <string_view>

namespace life {

/// Living cells side by side.
struct Run {
    std::int32_t x = 0;
    std::int32_t y = 0;
    std::int32_t length = 0;
};

struct Pattern {
    std::span<const Run> runs; ///< From the top left corner of the box around the living cells.
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::string_view rule; ///< As it is written, so it may be empty or unsupported.
    std::uint32_t rule_line = 0;
};
ORRERY_INTERFACE(Pattern, "life.pattern/1");

/// The content tells the format where it can, and the name's ending otherwise.
const Pattern* load_pattern(const orrery::Load& load);

} // namespace life
