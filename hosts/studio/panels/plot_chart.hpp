// Draws samples as lines over ticks. It knows no engine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace orrery::studio {

/// A number, or those of a vector. Empty where there was no value.
using Parts = std::vector<double>;
inline constexpr std::size_t most_parts = 4;

struct Chart {
    const std::map<std::uint64_t, Parts>* samples;
    std::uint64_t first;
    std::uint64_t now;
    std::uint64_t last;
    bool is_color;
};

/// The newest sample up to the present, in the lines' colours, on the current line.
void draw_legend(const Chart& chart);

/// As wide as the window. Returns the tick that is clicked or dragged to.
std::optional<std::uint64_t> draw_chart(const Chart& chart, float height);

} // namespace orrery::studio
