#pragma once

#include <orrery/renderer.hpp>

#include <string>

namespace orrery {

/// The bytes of a PNG file.
std::string encode_png(const Picture& picture);

} // namespace orrery
