#pragma once

#include <filesystem>
#include <string>

namespace orrery {

/// The file that `open_module` would load, which this leaves unloaded. Throws if there is none.
std::filesystem::path locate_module(const std::string& module, const std::filesystem::path& folder);

} // namespace orrery
