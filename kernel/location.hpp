#pragma once

#include <filesystem>

namespace orrery {

std::filesystem::path program_file();

/// The file that holds the kernel's code: one of our programs, or the library that an embedder
/// linked. Our modules and built-in scenes are found from it.
std::filesystem::path kernel_file();

} // namespace orrery
