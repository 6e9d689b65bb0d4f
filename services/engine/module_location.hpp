#pragma once

#include <filesystem>
#include <string>

namespace orrery {

/// Whether a module is given by its file, and not by its name.
bool is_module_path(const std::string& module);

/// Whether one of our modules makes modules of such files.
bool has_maker(const std::filesystem::path& file);

/// The file that `open_module` would load, which this leaves unloaded. Throws if there is none.
std::filesystem::path locate_module(const std::string& module, const std::filesystem::path& folder);

} // namespace orrery
