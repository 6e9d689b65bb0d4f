#pragma once

#include <orrery/renderer.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace orrery {

inline constexpr std::uint64_t longest_picture_side = 8192;

/// Throws unless a picture of this size can be drawn and compared.
void check_picture_size(std::uint64_t width, std::uint64_t height);

/// The bytes of a PNG file.
std::string encode_png(const Picture& picture);

/// Whether the bytes start as those of a PNG file do.
bool is_png(std::string_view bytes);

/// Transparent parts are laid over black. Throws if the file is corrupt or huge.
Picture decode_png(std::string_view bytes);

} // namespace orrery
