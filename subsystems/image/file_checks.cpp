#include "file_checks.hpp"

#include <boost/crc.hpp>
#include <stb_image.h>

namespace orrery::image {
namespace {

/// The decoder checks no checksum, so without this a flipped bit would load as other pixels.
void check_checksums(std::string_view png) {
    each_png_chunk(png, [](std::string_view chunk, std::uint32_t stated) {
        boost::crc_32_type checksum;
        checksum.process_bytes(chunk.data(), chunk.size());
        if (checksum.checksum() != stated) {
            throw Error("it is corrupt: a checksum is wrong");
        }
    });
}

} // namespace

ImageOutline check_png(std::string_view file, std::uint32_t longest_side) {
    const ImageOutline outline = screen_png(file, longest_side, stbi_zlib_decode_buffer);
    check_checksums(file);
    return outline;
}

ImageOutline check_png_or_jpeg(std::string_view file, std::uint32_t longest_side) {
    return file.starts_with(png_signature)
               ? check_png(file, longest_side)
               : screen_image(file, longest_side, stbi_zlib_decode_buffer);
}

} // namespace orrery::image
