#include "png.hpp"

#include <orrery/image_file.hpp>

#include <stb_image.h>
#include <stb_image_write.h>

#include <climits>
#include <memory>
#include <string>

namespace orrery {

void check_picture_size(std::uint64_t width, std::uint64_t height) {
    constexpr std::uint64_t most_pixels = std::uint64_t{8192} * 4096;
    if (width - 1 >= longest_picture_side || height - 1 >= longest_picture_side) {
        throw Error("each side of a picture has from 1 to " + std::to_string(longest_picture_side) +
                    " pixels");
    }
    if (width * height > most_pixels) {
        throw Error("a picture has at most " + std::to_string(most_pixels) +
                    " pixels, as 8192x4096 has");
    }
}

std::string encode_png(const Picture& picture) {
    std::string encoded;
    const auto append = [](void* text, void* bytes, int size) {
        static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), size);
    };
    if (stbi_write_png_to_func(append, &encoded, static_cast<int>(picture.size.width),
                               static_cast<int>(picture.size.height), 3, picture.pixels.data(),
                               0) == 0) {
        throw Error("there is not enough memory for the picture");
    }
    return encoded;
}

bool is_png(std::string_view bytes) {
    return bytes.starts_with("\x89PNG");
}

Picture decode_png(std::string_view bytes) {
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const int size = bytes.size() <= INT_MAX ? static_cast<int>(bytes.size()) : 0;
    int width = 0;
    int height = 0;
    int channels = 0;
    if (stbi_info_from_memory(data, size, &width, &height, &channels) != 0) {
        check_picture_size(width, height);
    }
    screen_png(bytes, longest_picture_side, stbi_zlib_decode_buffer);
    const std::unique_ptr<stbi_uc, void (*)(void*)> rgba(
        stbi_load_from_memory(data, size, &width, &height, &channels, 4), stbi_image_free);
    if (rgba == nullptr) {
        throw Error("it is not a whole PNG file");
    }

    Picture picture{{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)}};
    picture.pixels.resize(std::size_t{3} * picture.size.width * picture.size.height);
    for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
        const stbi_uc* pixel = rgba.get() + i / 3 * 4;
        picture.pixels[i] = static_cast<std::uint8_t>(pixel[i % 3] * pixel[3] / 255);
    }
    return picture;
}

} // namespace orrery
