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

/// The modules that a scene starts with: one for each role, its plugins, and those of ours that
/// declare one of `named_tables`. `roles` come on top of state, input and physics.
std::vector<Library> modules_for(const Scene& scene, std::vector<std::string> roles,
                                 const std::vector<std::string>& named_tables);

} // namespace orrery
