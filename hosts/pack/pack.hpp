// Writes a folder that runs a game where Orrery is not installed.
#pragma once

#include "contents.hpp"

#include <filesystem>
#include <string>

namespace orrery::pack {

/// The path as one word of a command, in quotes if it needs them.
std::string for_shell(const std::filesystem::path& path);

/// `engine` has just started the game, with every role that the studio fills. Returns what it
/// wrote. After a throw, `folder` is as it was.
Contents write_pack(const Engine& engine, const std::filesystem::path& folder);

} // namespace orrery::pack
