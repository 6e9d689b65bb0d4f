// Loads files as the layouts of <orrery/abi/image.h> and <orrery/abi/heightfield.h>.
#include "file_checks.hpp"
#include "panorama.hpp"

#include <orrery/heightfield.hpp>
#include <orrery/image.hpp>
#include <orrery/plugin.hpp>

#include <stb_image.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>
#include <memory>
#include <string>

namespace orrery::image {
namespace {

/// 8,192 cells. The heights of the largest field take 256 MiB.
constexpr std::uint32_t longest_field_side = 8193;

/// `decoder` is one of stb_image's. The result has `channels` values for each pixel of `outline`.
template <class Value>
auto decode(Value* (*decoder)(const stbi_uc*, int, int*, int*, int*, int), std::string_view file,
            ImageOutline outline, int channels) {
    int width = 0;
    int height = 0;
    std::unique_ptr<Value, decltype(&stbi_image_free)> values(
        decoder(reinterpret_cast<const stbi_uc*>(file.data()),
                static_cast<int>(std::min<std::size_t>(file.size(), INT_MAX)), &width, &height,
                nullptr, channels),
        stbi_image_free);
    if (!values || std::cmp_not_equal(width, outline.width) ||
        std::cmp_not_equal(height, outline.height)) {
        throw Error("it is corrupt: its pixels cannot be decoded");
    }
    return values;
}

/// A colour becomes its brightness, as stored: no gamma is applied.
const orr_heightfield* load_heightfield(const Load& load) {
    const ImageOutline outline = check_png(load.text(), longest_field_side);
    const auto levels = decode(stbi_load_16_from_memory, load.text(), outline, 1);
    if (std::min(outline.width, outline.height) < 2) {
        throw Error("it has " + std::to_string(outline.width) + "x" +
                    std::to_string(outline.height) + " pixels, and a height field needs 2x2");
    }

    const std::span heights = load.allocate<float>(outline.pixels());
    std::transform(levels.get(), levels.get() + heights.size(), heights.begin(),
                   [](std::uint16_t level) { return static_cast<float>(level) / UINT16_MAX; });

    orr_heightfield& field = load.allocate<orr_heightfield>(1).front();
    field = {.struct_size = sizeof field,
             .columns = outline.width,
             .rows = outline.height,
             .heights = heights.data()};
    return &field;
}

const orr_rgba_image* load_image(const Load& load) {
    const ImageOutline outline = check_png_or_jpeg(load.text(), ORR_MAX_IMAGE_SIDE);
    const auto values = decode(stbi_load_from_memory, load.text(), outline, 4);

    const NewImage image(load, outline.width, outline.height);
    std::memcpy(image.pixels().data(), values.get(), image.pixels().size_bytes());
    return image.result();
}

const orr_font* load_font(const Load& load) {
    orr_font& font = load.allocate<orr_font>(1).front();
    font = {.struct_size = sizeof font, .file = {load.keep(load.content()), load.content().size()}};
    return &font;
}

class Image {
public:
    static constexpr std::array file_types{".png", ".jpg", ".jpeg", ".hdr", ".ttf", ".otf"};

    explicit Image(Setup& setup) {
        const Resources resources = setup.resources();
        resources.add_loader<load_heightfield>(".png");
        for (const char* type : {".png", ".jpg", ".jpeg"}) {
            resources.add_loader<load_image>(type);
            resources.add_loader<load_srgb_panorama>(type);
        }
        resources.add_loader<load_hdr_panorama>(".hdr");
        for (const char* type : {".ttf", ".otf"}) {
            resources.add_loader<load_font>(type);
        }
    }
};

} // namespace
} // namespace orrery::image

ORRERY_PLUGIN(orrery::image::Image, "image", "1.0.0");
