#include "grey_png.hpp"

#include <orrery/error.hpp>

#include <boost/crc.hpp>
#include <stb_image.h>

#include <algorithm>
#include <climits>
#include <memory>
#include <string>
#include <string_view>

namespace orrery::image {
namespace {

constexpr std::string_view signature = "\x89PNG\r\n\x1A\n";

/// The decoder allocates what the header claims before it finds that the data is not there. No real
/// PNG has as many pixels a byte as this.
constexpr std::uint64_t max_pixels_per_byte = 16384;

/// Takes `count` bytes off the front.
std::string_view take(std::string_view& bytes, std::size_t count) {
    if (bytes.size() < count) {
        throw Error("it is cut short");
    }
    const std::string_view front = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return front;
}

std::uint32_t take_number(std::string_view& bytes) {
    std::uint32_t number = 0;
    for (const char byte : take(bytes, 4)) {
        number = number << 8U | static_cast<unsigned char>(byte);
    }
    return number;
}

/// Takes a chunk off the front, and returns its type and data. The decoder checks no checksum, so
/// without this a flipped bit would load as other heights.
std::string_view take_chunk(std::string_view& bytes) {
    const std::size_t size = take_number(bytes);
    const std::string_view chunk = take(bytes, 4 + size);

    boost::crc_32_type checksum;
    checksum.process_bytes(chunk.data(), chunk.size());
    if (take_number(bytes) != checksum.checksum()) {
        throw Error("it is corrupt: a checksum is wrong");
    }
    return chunk;
}

/// Checks every chunk, and returns a picture with the header's size and no levels.
GreyPicture read_outline(std::string_view bytes) {
    if (!bytes.starts_with(signature)) {
        throw Error("it is not a PNG image");
    }
    bytes.remove_prefix(signature.size());

    std::string_view header = take_chunk(bytes);
    if (take(header, 4) != "IHDR") {
        throw Error("it is corrupt: it does not start with a header");
    }
    while (!take_chunk(bytes).starts_with("IEND")) {
    }
    return {.width = take_number(header), .height = take_number(header)};
}

} // namespace

GreyPicture decode_grey_png(std::span<const std::byte> file, std::uint32_t longest_side) {
    GreyPicture picture = read_outline(as_text({file.data(), file.size()}));
    const std::uint64_t count = std::uint64_t{picture.width} * picture.height;
    const std::string claim = "it claims " + std::to_string(picture.width) + "x" +
                              std::to_string(picture.height) + " pixels";
    if (std::max(picture.width, picture.height) > longest_side) {
        throw Error(claim + ", and a side may have " + std::to_string(longest_side));
    }
    if (count / max_pixels_per_byte > file.size()) {
        throw Error(claim + ", which " + std::to_string(file.size()) + " bytes cannot hold");
    }

    int width = 0;
    int height = 0;
    const std::unique_ptr<stbi_us, decltype(&stbi_image_free)> levels(
        stbi_load_16_from_memory(reinterpret_cast<const stbi_uc*>(file.data()),
                                 static_cast<int>(std::min<std::size_t>(file.size(), INT_MAX)),
                                 &width, &height, nullptr, 1),
        stbi_image_free);
    if (!levels) {
        throw Error("it is corrupt: its pixels cannot be decoded");
    }
    picture.levels.assign(levels.get(), levels.get() + count);
    return picture;
}

} // namespace orrery::image
