// Finds the modules and the built-in files that lie around the running program.
#pragma once

#include "kernel/library.hpp"
#include "scene/scene.hpp"

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

class ModuleSet;
class Roots;

/// Where our modules lie.
std::filesystem::path module_folder();

/// Where the built-in scenes and their assets lie.
std::filesystem::path scene_folder();

/// The scene of a folder that is a game.
inline constexpr std::string_view game_file = "game.toml";

/// The names of the built-in scenes and games, in order.
std::vector<std::string> built_in_scenes();

/// What titles and saves call it: its file's name less the ending, or a game's folder's name.
std::string title_of(const Scene& scene);

/// The file of a scene that a person named: a path, a game's folder, or the name of a built-in one.
std::filesystem::path find_scene(const std::string& name);

/// `module` is the path from `folder` of a library or of a file to make one of, or a name that is
/// looked up in `folder`, then in ORRERY_PLUGIN_PATH, then among ours.
Library open_module(const Mention& module, const std::filesystem::path& folder);

/// Adds the makers of the made modules among `libraries`, unless they run, and with `copies` puts
/// private copies in the place of libraries. A made module then shares its maker's running code.
std::vector<Library> ready_to_start(std::vector<Library> libraries, const ModuleSet& running,
                                    bool copies);

/// The first of our modules, by name, that `wanted` accepts.
std::optional<Library> find_own_module(const std::function<bool(const orr_module&)>& wanted);

/// The module that the scene chose for a role, else ours; none if it chose "none".
std::optional<Library> module_for_role(const Scene& scene, const std::string& role);

/// A module's name, and the role that it fills; empty for a plugin.
struct ModuleRole {
    std::string module;
    std::string role;
    std::string file; ///< In a save: what it was made of, from a root. Empty for a library.
};

struct ChosenModules {
    std::vector<Library> libraries;
    std::vector<ModuleRole> roles;
};

/// A module for state, input, physics, animation and each of `roles`; the scene's plugins and those
/// of the program; and those of ours that declare one of `named_tables`.
ChosenModules modules_for_scene(const Scene& scene, std::vector<std::string> roles,
                                const std::vector<std::string>& named_tables,
                                const std::vector<const orr_module*>& of_program);

/// What the command line and the program chose, then by name each of `saved` that those do not
/// replace.
ChosenModules modules_for_save(const Scene& scene, std::vector<std::string> roles,
                               const std::vector<ModuleRole>& saved,
                               const std::vector<const orr_module*>& of_program,
                               const Roots& roots);

} // namespace orrery
