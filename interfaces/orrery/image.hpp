// Reads an image, `resources.acquire<orr_rgba_image>("hero.png")`, or makes one in a recipe.
#pragma once

#include <orrery/abi/image.h>
#include <orrery/resources.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>

ORRERY_INTERFACE(orr_rgba_image, ORR_IMAGE_ID);
ORRERY_INTERFACE(orr_font, ORR_FONT_ID);

namespace orrery {

/// Throws unless an image may have this size.
inline void check_image_size(std::uint32_t width, std::uint32_t height) {
    if (std::min(width, height) == 0 || std::max(width, height) > ORR_MAX_IMAGE_SIDE) {
        throw Error("it has " + std::to_string(width) + "x" + std::to_string(height) +
                    " pixels, and a side may have from 1 to " + std::to_string(ORR_MAX_IMAGE_SIDE));
    }
}

/// An image that a loader is making. It starts transparent.
class NewImage {
public:
    NewImage(const Load& load, std::uint32_t width, std::uint32_t height)
        : image_(load.allocate<orr_rgba_image>(1).data()) {
        check_image_size(width, height);
        pixels_ = load.allocate<orr_pixel>(std::size_t{width} * height);
        *image_ = {sizeof(orr_rgba_image), width, height, 0, pixels_.data()};
    }

    [[nodiscard]] std::span<orr_pixel> pixels() const { return pixels_; }

    /// From the top left corner. What lies outside the image is dropped.
    void set(std::int64_t x, std::int64_t y, orr_pixel pixel) const {
        if (x >= 0 && x < image_->width && y >= 0 && y < image_->height) {
            pixels_[static_cast<std::size_t>(y * image_->width + x)] = pixel;
        }
    }

    /// What the loader returns.
    [[nodiscard]] const orr_rgba_image* result() const { return image_; }

private:
    orr_rgba_image* image_;
    std::span<orr_pixel> pixels_;
};

} // namespace orrery
