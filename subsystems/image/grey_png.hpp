#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace orrery::image {

struct GreyPicture {
    static constexpr std::uint16_t white = UINT16_MAX;

    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::vector<std::uint16_t> levels; ///< Top row first, as stored: no gamma is applied.
};

/// Reads a PNG of any depth. A colour becomes its brightness, and opacity is dropped. Throws if the
/// file is damaged, or if a side is longer than `longest_side`.
GreyPicture decode_grey_png(std::span<const std::byte> file, std::uint32_t longest_side);

} // namespace orrery::image
