#include "scene_options.hpp"

#include "scene/toml.hpp"
#include "timeline/recording.hpp"
#include "timeline/world_load.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery {
namespace {

/// The seed is as much a run's input as its actions are, so it comes along.
void take_inputs(const std::string& file, Start& start) {
    const Recording recording = Recording::read(file);
    start.engine.script = recording.commands();
    start.engine.scene.seed =
        about(file, [&] { return open_as_data(recording.start()->world)->clock().seed; });
    start.engine.script_is_future = false;
    start.failure.clear();
    start.recorded_ticks =
        std::max(recording.last_tick_tried(), start.first_tick) - start.first_tick;
    for (const Journal::Entry& entry : recording.commands()) {
        if (const auto* input = std::get_if<SetAction>(&entry.command)) {
            about("--inputs", [&] { start.engine.scene.check_action(input->action); });
        }
    }
}

} // namespace

void ModuleOptions::add_to(CommandLine& line) {
    line.option("--threads", "N", threads, "The size of the job pool; it never changes a result", 1,
                JobPool::max_threads);
    line.option("--use", "ROLE=MODULE", uses, "Swap a subsystem, or with none, drop it");
    line.option("--plugin", "MODULE", plugins, "Add a plugin");
    line.option("--assets", "DIR", assets, "One more root for resources");
    line.flag("--verbose", verbose, "Log debug messages too");
}

EngineOptions ModuleOptions::laid_over(EngineOptions options) const {
    options.threads = static_cast<std::uint32_t>(threads.value_or(0));
    options.log = standard_error_sink(verbose ? LogLevel::debug : LogLevel::info);
    for (const std::string& use : uses) {
        about("--use", [&] { add_use(options, use, "--use"); });
    }
    for (const std::string& plugin : plugins) {
        add_plugin(options, plugin, "--plugin");
    }
    for (const std::string& folder : assets) {
        about("--assets", [&] { add_asset_folder(options, folder); });
    }
    return options;
}

void SceneOptions::add_to(CommandLine& line) {
    const std::string about_scene =
        "A scene file, a game's folder, a save, a recording, or a built-in scene such as balls";
    if (scene.empty()) {
        line.required("SCENE", scene, about_scene);
    } else {
        line.option("SCENE", "", scene, about_scene);
    }
    line.option("--seed", "N", seed, "Override the scene's seed");
    line.option("--set", "PATH=VALUE", sets, "Override a value of the scene before it starts");
    line.option("--inputs", "FILE.orrec", inputs,
                "Play a recording's input and seed on this scene");
    line.option("--bindings", "FILE", bindings,
                "Rebind the scene's actions from a file of your own");
    modules.add_to(line);
}

bool SceneOptions::gives_seed() const {
    return seed || std::ranges::any_of(sets, [](const std::string& assignment) {
               return parse_assignment(assignment).path == "seed";
           });
}

Start SceneOptions::start() const {
    return laid_over(open_start(scene, modules.assets));
}

Start SceneOptions::laid_over(Start start) const {
    EngineOptions& options = start.engine;
    if (!options.load && options.scene.entities.empty() && options.scene.plugins.empty() &&
        options.scene.settings.empty() && modules.plugins.empty()) {
        standard_error_sink()(LogLevel::warning, "",
                              fmt::format("{} has no entities, settings or plugins", scene));
    }
    if (!inputs.empty()) {
        take_inputs(inputs, start);
    }
    for (const std::string& assignment : sets) {
        about("--set", [&] { add_override(options, assignment); });
    }
    if (seed) {
        about("--seed", [&] { set_seed(options, *seed); });
    }
    if (!bindings.empty()) {
        rebind(options.scene, bindings);
    }
    options = modules.laid_over(std::move(options));
    return start;
}

} // namespace orrery
