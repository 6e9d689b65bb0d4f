#include "picture_difference.hpp"

#include <algorithm>
#include <cstdlib>

namespace orrery {
namespace {

using Rgb = std::array<std::uint8_t, 3>;

Rgb pixel_of(const Picture& picture, std::size_t index) {
    return {picture.pixels[3 * index], picture.pixels[3 * index + 1],
            picture.pixels[3 * index + 2]};
}

Rgb faded(Rgb color) {
    const auto grey = static_cast<std::uint8_t>(170 + (color[0] + color[1] + color[2]) / 9);
    return {grey, grey, grey};
}

Rgb mark(std::uint32_t difference) {
    return {255, static_cast<std::uint8_t>(200 - std::min(4 * difference, 200U)), 0};
}

} // namespace

PictureDifference find_difference(const Picture& a, const Picture& b, double tolerance) {
    PictureDifference found{.picture = {a.size}};
    found.picture.pixels.reserve(a.pixels.size());
    for (std::size_t index = 0; index < a.pixels.size() / 3; ++index) {
        const Rgb first = pixel_of(a, index);
        const Rgb second = pixel_of(b, index);
        std::uint32_t difference = 0;
        for (std::size_t channel = 0; channel < 3; ++channel) {
            difference =
                std::max<std::uint32_t>(difference, std::abs(first[channel] - second[channel]));
        }

        if (difference > found.largest) {
            found.largest = difference;
            found.x = static_cast<std::uint32_t>(index % a.size.width);
            found.y = static_cast<std::uint32_t>(index / a.size.width);
            found.colors = {first, second};
        }
        const bool differs = difference > tolerance;
        found.pixels += differs ? 1 : 0;
        const Rgb shown = differs ? mark(difference) : faded(first);
        found.picture.pixels.insert(found.picture.pixels.end(), shown.begin(), shown.end());
    }
    return found;
}

} // namespace orrery
