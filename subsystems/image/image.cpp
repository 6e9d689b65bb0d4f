// Loads PNG files as the layout of <orrery/abi/heightfield.h>.
#include "grey_png.hpp"

#include <orrery/heightfield.hpp>
#include <orrery/plugin.hpp>

#include <algorithm>
#include <array>
#include <string>

namespace orrery::image {
namespace {

/// 8,192 cells. The heights of the largest field take 256 MiB.
constexpr std::uint32_t longest_side = 8193;

const orr_heightfield* load_heightfield(const Load& load) {
    const GreyPicture picture = decode_grey_png(load.content(), longest_side);
    if (std::min(picture.width, picture.height) < 2) {
        throw Error("it has " + std::to_string(picture.width) + "x" +
                    std::to_string(picture.height) + " pixels, and a height field needs 2x2");
    }

    const std::span heights = load.allocate<float>(picture.levels.size());
    std::ranges::transform(picture.levels, heights.begin(), [](std::uint16_t level) {
        return static_cast<float>(level) / GreyPicture::white;
    });

    orr_heightfield& field = load.allocate<orr_heightfield>(1).front();
    field = {.struct_size = sizeof field,
             .columns = picture.width,
             .rows = picture.height,
             .heights = heights.data()};
    return &field;
}

class Image {
public:
    static constexpr std::array file_types{".png"};

    explicit Image(Setup& setup) { setup.resources().add_loader<load_heightfield>(".png"); }
};

} // namespace
} // namespace orrery::image

ORRERY_PLUGIN(orrery::image::Image, "image", "1.0.0");
