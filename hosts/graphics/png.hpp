#pragma once

#include <orrery/renderer.hpp>

#include <filesystem>

namespace orrery {

/// Throws with the file's name and the cause if it cannot be written.
void write_png(const Picture& picture, const std::filesystem::path& file);

} // namespace orrery
