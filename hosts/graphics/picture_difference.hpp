#pragma once

#include <orrery/renderer.hpp>

#include <array>
#include <cstdint>

namespace orrery {

struct PictureDifference {
    std::uint64_t pixels = 0;  ///< How many differ by more than the tolerance.
    std::uint32_t largest = 0; ///< The most that any channel of any pixel differs.

    /// The first pixel in reading order that differs that much, and its two colours.
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::array<std::array<std::uint8_t, 3>, 2> colors{};

    /// The first picture in pale grey, with the pixels that differ from yellow (slightly) to red.
    Picture picture;
};

/// The two must have one size. `tolerance` is in steps of a channel, which has 255.
PictureDifference find_difference(const Picture& a, const Picture& b, double tolerance);

} // namespace orrery
