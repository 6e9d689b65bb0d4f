#include "panorama.hpp"

#include "file_checks.hpp"

#include <orrery/math.hpp>

#include <stb_image.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <string>

namespace orrery::image {
namespace {

/// The pixels of the largest panorama take 384 MiB, if it is half as high as it is wide.
constexpr std::uint32_t longest_side = 8192;

/// Below the largest half float, in which a renderer may keep it.
constexpr float brightest = 65000;

/// A run of a Radiance file packs at most 127 pixels into eight bytes.
constexpr std::size_t most_pixels_per_byte = 16;

/// Feeds the decoder, which would take what lies past the end of a file for zeros.
struct Source {
    std::string_view rest;
    bool overrun = false;

    static int read(void* user, char* bytes, int wanted) {
        Source& source = *static_cast<Source*>(user);
        const std::size_t count = source.rest.copy(bytes, static_cast<std::size_t>(wanted));
        source.rest.remove_prefix(count);
        if (count == 0 && wanted > 0) {
            // A zero would be a run of no pixels, on which the decoder never moves on.
            source.overrun = true;
            bytes[0] = '\xFF';
            return 1;
        }
        return static_cast<int>(count);
    }
    static void skip(void* user, int count) {
        std::string_view& rest = static_cast<Source*>(user)->rest;
        rest.remove_prefix(std::min(rest.size(), static_cast<std::size_t>(count)));
    }
    static int at_end(void* user) { return static_cast<Source*>(user)->rest.empty() ? 1 : 0; }
};
constexpr stbi_io_callbacks callbacks{Source::read, Source::skip, Source::at_end};

ImageOutline check_hdr(std::string_view file) {
    Source source{file};
    int width = 0;
    int height = 0;
    if (!file.starts_with("#?") ||
        stbi_info_from_callbacks(&callbacks, &source, &width, &height, nullptr) == 0 ||
        std::min(width, height) < 1) {
        throw Error("it is not a Radiance image");
    }

    const ImageOutline outline{static_cast<std::uint32_t>(width),
                               static_cast<std::uint32_t>(height)};
    outline.check(longest_side, file.size(), outline.pixels() / most_pixels_per_byte);
    return outline;
}

/// `decoder` is one of stb_image's, and `to_light` converts each of its values.
template <class Value, class Convert>
const orr_panorama* decode(const Load& load, ImageOutline outline,
                           Value* (*decoder)(const stbi_io_callbacks*, void*, int*, int*, int*,
                                             int),
                           const Convert& to_light) {
    Source source{load.text()};
    int width = 0;
    int height = 0;
    const std::unique_ptr<Value, decltype(&stbi_image_free)> values(
        decoder(&callbacks, &source, &width, &height, nullptr, 3), stbi_image_free);
    if (source.overrun) {
        throw Error("it is cut short");
    }
    if (!values || std::cmp_not_equal(width, outline.width) ||
        std::cmp_not_equal(height, outline.height)) {
        throw Error("it is corrupt: its pixels cannot be decoded");
    }

    const std::span pixels = load.allocate<float>(3 * outline.pixels());
    std::transform(values.get(), values.get() + pixels.size(), pixels.begin(), to_light);
    orr_panorama& panorama = load.allocate<orr_panorama>(1).front();
    panorama = {.struct_size = sizeof panorama,
                .width = outline.width,
                .height = outline.height,
                .pixels = pixels.data()};
    return &panorama;
}

} // namespace

const orr_panorama* load_hdr_panorama(const Load& load) {
    return decode(load, check_hdr(load.text()), stbi_loadf_from_callbacks,
                  [](float light) { return std::min(light, brightest); });
}

const orr_panorama* load_srgb_panorama(const Load& load) {
    std::array<float, 256> light{};
    for (std::size_t level = 0; level < light.size(); ++level) {
        const float value = static_cast<float>(level) / 255;
        light[level] =
            value < 0.04045F ? value / 12.92F : orrery::pow((value + 0.055F) / 1.055F, 2.4F);
    }
    return decode(load, check_png_or_jpeg(load.text(), longest_side), stbi_load_from_callbacks,
                  [&](stbi_uc level) { return light[level]; });
}

} // namespace orrery::image
