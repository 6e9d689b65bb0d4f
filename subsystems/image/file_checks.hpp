// Finds the faults in an image file that the decoder would pass over.
#pragma once

#include <orrery/image_file.hpp>

#include <cstdint>
#include <string_view>

namespace orrery::image {

/// Each returns the size that the file claims. It throws if the file is damaged or of another kind,
/// or if a side is longer than `longest_side`.
ImageOutline check_png(std::string_view file, std::uint32_t longest_side);
ImageOutline check_png_or_jpeg(std::string_view file, std::uint32_t longest_side);

} // namespace orrery::image
