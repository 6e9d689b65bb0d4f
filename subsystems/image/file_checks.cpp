#include "file_checks.hpp"

#include <orrery/error.hpp>

#include <boost/crc.hpp>

#include <algorithm>
#include <string>

namespace orrery::image {
namespace {

constexpr std::string_view jpeg_signature = "\xFF\xD8\xFF";
constexpr std::string_view png_signature = "\x89PNG\r\n\x1A\n";

/// The decoder allocates what the header claims before it finds that the data is not there. No real
/// image has as many pixels a byte as this.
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
/// without this a flipped bit would load as other pixels.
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

Outline outline_of_png(std::string_view bytes) {
    bytes.remove_prefix(png_signature.size());
    std::string_view header = take_chunk(bytes);
    if (take(header, 4) != "IHDR") {
        throw Error("it is corrupt: it does not start with a header");
    }
    while (!take_chunk(bytes).starts_with("IEND")) {
    }
    return {.width = take_number(header), .height = take_number(header)};
}

/// Walks the segments as far as the first scan. The decoder would fill in what a cut file lacks.
Outline outline_of_jpeg(std::string_view bytes) {
    constexpr std::uint32_t first_frame_kind = 0xFFC0;
    constexpr std::uint32_t last_frame_kind = 0xFFC2;
    constexpr std::uint32_t scan = 0xFFDA;

    Outline outline;
    bytes.remove_prefix(2);
    for (std::uint32_t marker = 0; marker != scan;) {
        while (bytes.starts_with("\xFF\xFF")) {
            bytes.remove_prefix(1);
        }
        const std::uint32_t head = take_number(bytes);
        marker = head >> 16U;
        std::string_view segment = take(bytes, std::max(head & 0xFFFFU, 2U) - 2);
        if (marker >= first_frame_kind && marker <= last_frame_kind) {
            take(segment, 1);
            const std::uint32_t sides = take_number(segment);
            outline = {.width = sides & 0xFFFFU, .height = sides >> 16U};
        }
    }
    if (bytes.find("\xFF\xD9") == std::string_view::npos) {
        throw Error("it is cut short");
    }
    return outline;
}

Outline check_size(Outline outline, std::size_t file_size, std::uint32_t longest_side) {
    const std::string claim = "it claims " + std::to_string(outline.width) + "x" +
                              std::to_string(outline.height) + " pixels";
    if (std::max(outline.width, outline.height) > longest_side) {
        throw Error(claim + ", and a side may have " + std::to_string(longest_side));
    }
    if (std::uint64_t{outline.width} * outline.height / max_pixels_per_byte > file_size) {
        throw Error(claim + ", which " + std::to_string(file_size) + " bytes cannot hold");
    }
    return outline;
}

} // namespace

Outline check_png(std::string_view file, std::uint32_t longest_side) {
    if (!file.starts_with(png_signature)) {
        throw Error("it is not a PNG image");
    }
    return check_size(outline_of_png(file), file.size(), longest_side);
}

Outline check_png_or_jpeg(std::string_view file, std::uint32_t longest_side) {
    if (file.starts_with(jpeg_signature)) {
        return check_size(outline_of_jpeg(file), file.size(), longest_side);
    }
    if (!file.starts_with(png_signature)) {
        throw Error("it is neither a PNG nor a JPEG image");
    }
    return check_png(file, longest_side);
}

} // namespace orrery::image
