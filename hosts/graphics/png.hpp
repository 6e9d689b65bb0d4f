#pragma once

#include <orrery/renderer.hpp>

#include <string>
#include <string_view>

namespace orrery {

/// The bytes of a PNG file.
std::string encode_png(const Picture& picture);

/// Whether the bytes start as those of a PNG file do.
bool is_png(std::string_view bytes);

/// Transparent parts are laid over black. Throws if the file is corrupt or huge.
Picture decode_png(std::string_view bytes);

} // namespace orrery
