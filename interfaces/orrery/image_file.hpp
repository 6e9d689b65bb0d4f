// Looks over a PNG or JPEG file before a decoder gets it, which would allocate whatever the header
// claims, unpack without bound, and fill in what a cut file lacks.
#pragma once

#include <orrery/error.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>

namespace orrery {

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1A\n";
inline constexpr std::string_view jpeg_signature = "\xFF\xD8\xFF";

struct ImageOutline {
    std::uint32_t width = 0;
    std::uint32_t height = 0;

    [[nodiscard]] std::uint64_t pixels() const { return std::uint64_t{width} * height; }

    /// Throws if a side is too long, or if `size` bytes are fewer than its pixels need.
    void check(std::uint32_t longest_side, std::size_t size, std::uint64_t least_size) const {
        const std::string claim =
            "it claims " + std::to_string(width) + "x" + std::to_string(height) + " pixels";
        if (std::max(width, height) > longest_side) {
            throw Error(claim + ", and a side may have " + std::to_string(longest_side));
        }
        if (size < least_size) {
            throw Error(claim + ", which " + std::to_string(size) + " bytes cannot hold");
        }
    }
};

/// Unpacks a zlib stream. It returns a negative number if that is corrupt or does not fit.
using Inflate = int (*)(char* out, int out_size, const char* in, int in_size);

namespace detail {

inline std::string_view take_bytes(std::string_view& bytes, std::size_t count) {
    if (bytes.size() < count) {
        throw Error("it is cut short");
    }
    const std::string_view front = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return front;
}

inline std::uint32_t take_big_endian(std::string_view& bytes, std::size_t count) {
    std::uint32_t number = 0;
    for (const char byte : take_bytes(bytes, count)) {
        number = number << 8U | static_cast<unsigned char>(byte);
    }
    return number;
}

/// Passes over the coded pixels, in which 0xFF is followed by zero or begins a restart.
inline std::uint32_t take_jpeg_marker(std::string_view& bytes) {
    for (;;) {
        take_bytes(bytes, bytes.find('\xFF'));
        take_bytes(bytes, bytes.find_first_not_of('\xFF'));
        if (const std::uint32_t code = take_big_endian(bytes, 1); code != 0 && code / 8 != 0x1A) {
            return code;
        }
    }
}

} // namespace detail

/// Calls `visit(chunk, checksum)` with the type and data of each chunk of a PNG file.
template <class Visit> void each_png_chunk(std::string_view file, const Visit& visit) {
    file.remove_prefix(png_signature.size());
    for (std::string_view chunk; !chunk.starts_with("IEND");) {
        chunk = detail::take_bytes(file, std::size_t{4} + detail::take_big_endian(file, 4));
        visit(chunk, detail::take_big_endian(file, 4));
    }
}

/// Checksums are left to the caller.
inline ImageOutline screen_png(std::string_view file, std::uint32_t longest_side, Inflate inflate) {
    constexpr std::uint64_t best_packing = 1032;

    if (!file.starts_with(png_signature)) {
        throw Error("it is not a PNG image");
    }
    std::string_view header;
    std::string packed;
    each_png_chunk(file, [&](std::string_view chunk, std::uint32_t /*checksum*/) {
        header = header.empty() ? chunk : header;
        if (chunk.starts_with("IDAT")) {
            packed += chunk.substr(4);
        }
    });
    if (detail::take_bytes(header, 4) != "IHDR") {
        throw Error("it is corrupt: it does not start with a header");
    }
    const ImageOutline outline{detail::take_big_endian(header, 4),
                               detail::take_big_endian(header, 4)};
    const std::uint32_t depth = std::min(detail::take_big_endian(header, 1), 16U);
    const std::uint32_t kind = detail::take_big_endian(header, 1);
    const std::uint32_t channels = kind == 3 ? 1 : 1 + (kind & 2U) + (kind & 4U) / 4;
    const std::uint64_t size = outline.pixels() * depth * channels / 8;
    outline.check(longest_side, file.size(), size / best_packing);

    // Each row of each pass has a byte or two more, and some encoders leave bytes over.
    const std::uint64_t room = size + std::uint64_t{4} * outline.height + 65536;
    if (std::max<std::uint64_t>(room, packed.size()) > INT32_MAX) {
        throw Error("its pixels take more than 2 GiB");
    }
    const std::unique_ptr<void, void (*)(void*)> unpacked(std::malloc(room), std::free);
    if (!unpacked) {
        throw Error("there is not enough memory");
    }
    if (inflate(static_cast<char*>(unpacked.get()), static_cast<int>(room), packed.data(),
                static_cast<int>(packed.size())) < 0) {
        throw Error("it is corrupt, or unpacks to more than its pixels need");
    }
    return outline;
}

/// `file` starts with `jpeg_signature`.
inline ImageOutline screen_jpeg(std::string_view file, std::uint32_t longest_side) {
    constexpr std::uint32_t first_frame = 0xC0;
    constexpr std::uint32_t last_frame = 0xC2;
    constexpr std::uint32_t end = 0xD9;
    constexpr std::uint32_t scan = 0xDA;
    constexpr std::uint64_t most_pixels_a_byte = 512; // A bit for each block of 8 by 8.
    constexpr int most_scans = 100;                   // Each goes over all the pixels.

    ImageOutline outline;
    int scans = 0;
    std::string_view rest = file.substr(2);
    for (std::uint32_t marker = 0; (marker = detail::take_jpeg_marker(rest)) != end;) {
        const std::size_t size = std::max(detail::take_big_endian(rest, 2), 2U) - 2;
        std::string_view segment = detail::take_bytes(rest, size);
        if (marker >= first_frame && marker <= last_frame && outline.pixels() == 0) {
            detail::take_bytes(segment, 1);
            outline.height = detail::take_big_endian(segment, 2);
            outline.width = detail::take_big_endian(segment, 2);
        } else if (marker == scan && ++scans > most_scans) {
            throw Error("it has more than " + std::to_string(most_scans) + " scans");
        }
    }
    outline.check(longest_side, file.size(), outline.pixels() / most_pixels_a_byte);
    return outline;
}

/// Returns the size that a file claims. Throws if it is of neither kind, cut short, or too large.
inline ImageOutline screen_image(std::string_view file, std::uint32_t longest_side,
                                 Inflate inflate) {
    if (file.starts_with(jpeg_signature)) {
        return screen_jpeg(file, longest_side);
    }
    if (!file.starts_with(png_signature)) {
        throw Error("it is neither a PNG nor a JPEG image");
    }
    return screen_png(file, longest_side, inflate);
}

} // namespace orrery
