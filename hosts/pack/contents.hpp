// What a packed folder holds, and the steps that work it out.
#pragma once

#include "engine/engine.hpp"

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace orrery::pack {

enum class Part : std::uint8_t { game, program, modules, libraries, licences };

struct Item {
    Part part;
    std::filesystem::path source; ///< Empty for one that is written from `text`.
    std::string text;
};

/// All places are paths from the packed folder.
struct Contents {
    /// The place that is laid out as an installed Orrery is, with bin, lib and share.
    std::filesystem::path prefix;
    std::filesystem::path scene;

    std::map<std::filesystem::path, Item> items;

    /// Those that must exist even if they are empty.
    std::set<std::filesystem::path> folders;

    std::vector<std::string> warnings;
};

/// The scene, the running modules and every linked file, so placed that they find each other.
void add_game_files(const Engine& engine, Contents& contents);

/// What the programs and modules among the items link, less what must be the system's own.
void add_shared_libraries(Contents& contents);

void add_licences(Contents& contents);

/// Whether a file's name is one that licences and credits usually have.
bool is_licence_name(const std::filesystem::path& file);

} // namespace orrery::pack
