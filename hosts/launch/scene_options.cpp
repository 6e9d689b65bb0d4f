#include "scene_options.hpp"

#include "engine/module_search.hpp"

#include <fmt/core.h>

namespace orrery {
namespace {

/// A path on the command line is from the working directory, where one in a scene is from the
/// scene.
Mention module_from_command_line(const std::string& module, const std::string& option) {
    const bool is_path = module.find('/') != std::string::npos || module.ends_with(".so");
    return {is_path ? std::filesystem::absolute(module).lexically_normal().string() : module,
            option};
}

void apply_sets(const std::vector<std::string>& sets, EngineOptions& options) {
    for (const std::string& text : sets) {
        try {
            const Assignment assignment = parse_assignment(text);
            parse_path(assignment.path);
            if (!set_scene_constant(options.scene, assignment.path, assignment.value)) {
                options.overrides.push_back(assignment);
            }
        } catch (const Error& error) {
            throw Error(fmt::format("--set: {}", error.what()));
        }
    }
}

void apply_uses(const std::vector<std::string>& uses, Scene& scene) {
    for (const std::string& text : uses) {
        const std::size_t equals = text.find('=');
        if (equals == std::string::npos) {
            throw Error(
                fmt::format("--use: \"{}\" must be ROLE=MODULE, as in physics=./mine.so", text));
        }
        scene.uses[text.substr(0, equals)] =
            module_from_command_line(text.substr(equals + 1), "--use");
    }
}

} // namespace

void SceneOptions::add_to(CommandLine& line) {
    const std::string about_scene = "A scene file, or the name of a built-in scene such as balls";
    if (scene.empty()) {
        line.required("SCENE", scene, about_scene);
    } else {
        line.option("SCENE", "", scene, about_scene);
    }
    line.option("--seed", "N", seed, "Override the scene's seed");
    line.option("--threads", "N", threads, "The size of the job pool; it never changes a result", 1,
                JobPool::max_threads);
    line.option("--set", "PATH=VALUE", sets, "Override a value of the scene before it starts");
    line.option("--use", "ROLE=MODULE", uses, "Swap a subsystem, or with none, drop it");
    line.option("--plugin", "MODULE", plugins, "Add a plugin");
    line.option("--assets", "DIR", assets, "One more root for resources");
    line.option("--bindings", "FILE", bindings,
                "Rebind the scene's actions from a file of your own");
    line.flag("--verbose", verbose, "Log debug messages too");
}

EngineOptions SceneOptions::engine_options() const {
    EngineOptions options{.scene = read_scene(find_scene(scene)),
                          .threads = static_cast<std::uint32_t>(threads.value_or(0)),
                          .log = standard_error_sink(verbose ? LogLevel::debug : LogLevel::info)};
    apply_sets(sets, options);
    apply_uses(uses, options.scene);
    options.scene.seed = seed.value_or(options.scene.seed);
    for (const std::string& plugin : plugins) {
        options.scene.plugins.push_back(module_from_command_line(plugin, "--plugin"));
    }
    for (const std::string& folder : assets) {
        if (!std::filesystem::is_directory(folder)) {
            throw Error(fmt::format("--assets: there is no folder {}", folder));
        }
        options.asset_folders.emplace_back(folder);
    }
    if (!bindings.empty()) {
        rebind(options.scene, bindings);
    }
    return options;
}

} // namespace orrery
