#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace orrery {

class Library;

/// Whether a module is given by its file, and not by its name.
bool is_module_path(const std::string& module);

/// Whether one of our modules makes modules of such files.
bool has_maker(const std::filesystem::path& file);

/// The file that `open_module` would load, which this leaves unloaded. Throws if there is none.
std::filesystem::path locate_module(const std::string& module, const std::filesystem::path& folder);

/// A library, or the module that one of ours makes of the file, for a scene in `folder`.
Library open_module_file(const std::filesystem::path& file, const std::filesystem::path& folder);

/// What modules are wanted for: tables to declare, and file types or generators to load.
struct Wants {
    std::set<std::string> tables;
    std::set<std::string> sources;

    /// Takes out those that the module serves, and returns whether there were any.
    bool take_served_by(const Library& library);
};

/// Those of our modules that serve any of `wants`, which keeps the rest. Each is opened once.
std::vector<Library> own_modules_for(Wants& wants);

/// For a file that comes with no scene: the nearest folder above it that is a game, else its own.
std::filesystem::path project_of(const std::filesystem::path& file);

} // namespace orrery
