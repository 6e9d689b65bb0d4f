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

/// Where our modules lie.
std::filesystem::path module_folder();

/// Where the built-in scenes and their assets lie.
std::filesystem::path scene_folder();

/// The file of a scene that a person named: a path, or the name of a built-in scene.
std::filesystem::path find_scene(const std::string& name);

/// `module` is a library's path from `folder`, or a name that is looked up in `folder`, then in
/// ORRERY_PLUGIN_PATH, then among ours.
Library open_module(const Mention& module, const std::filesystem::path& folder);

/// The first of our modules, by name, that `wanted` accepts.
std::optional<Library> find_own_module(const std::function<bool(const orr_module&)>& wanted);

/// The module that the scene chose for a role, else ours; none if it chose "none".
std::optional<Library> module_for_role(const Scene& scene, const std::string& role);

/// A module's name, and the role that it fills; empty for a plugin.
struct ModuleRole {
    std::string module;
    std::string role;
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
                               const std::vector<const orr_module*>& of_program);

} // namespace orrery
