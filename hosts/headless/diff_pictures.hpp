// `orrery diff` on two PNG files.
#pragma once

#include "program/program.hpp"

#include <array>
#include <string>

namespace orrery {

/// Whether the file is there, and starts as a PNG file does.
bool is_picture_file(const std::string& name);

/// If they differ, writes a picture of how to `destination` or, without one, beside the second.
Outcome diff_pictures(const std::array<std::string, 2>& names, double tolerance,
                      std::string destination, const Output& output);

} // namespace orrery
