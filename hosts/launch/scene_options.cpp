#include "scene_options.hpp"

#include "engine/module_search.hpp"
#include "timeline/recording.hpp"
#include "timeline/save.hpp"
#include "timeline/world_load.hpp"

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
            if (options.load ||
                !set_scene_constant(options.scene, assignment.path, assignment.value)) {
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

Start open_scene(const std::filesystem::path& file) {
    const std::optional<FileKind> kind = kind_of_file(file);
    if (kind == FileKind::save) {
        const auto save = std::make_shared<const Save>(read_save(file));
        return {options_for_save(save, file), save->world.tick()};
    }
    if (kind == FileKind::recording) {
        const Recording recording = Recording::read(file);
        return {recording.engine_options(file), recording.first_tick(),
                recording.last_tick_tried() - recording.first_tick()};
    }
    return {{.scene = read_scene(file)}};
}

/// The seed is as much a run's input as its actions are, so it comes along.
void take_inputs(const std::string& file, Start& start) {
    const Recording recording = Recording::read(file);
    start.engine.script = recording.commands();
    start.engine.scene.seed =
        about(file, [&] { return open_as_data(recording.start()->world)->clock().seed; });
    start.engine.script_is_future = false;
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
    apply_uses(uses, options.scene);
    for (const std::string& plugin : plugins) {
        options.scene.plugins.push_back(module_from_command_line(plugin, "--plugin"));
    }
    for (const std::string& folder : assets) {
        if (!std::filesystem::is_directory(folder)) {
            throw Error(fmt::format("--assets: there is no folder {}", folder));
        }
        options.asset_folders.emplace_back(folder);
    }
    return options;
}

void SceneOptions::add_to(CommandLine& line) {
    const std::string about_scene =
        "A scene file, a save, a recording, or a built-in scene such as balls";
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

Start SceneOptions::start() const {
    Start start = open_scene(find_scene(scene));
    EngineOptions& options = start.engine;
    if (seed && options.load) {
        throw Error(fmt::format("--seed: {} holds a world that has its seed already", scene));
    }
    if (!options.load && options.scene.entities.empty() && options.scene.plugins.empty() &&
        options.scene.settings.empty() && modules.plugins.empty()) {
        standard_error_sink()(LogLevel::warning, "",
                              fmt::format("{} has no entities, settings or plugins", scene));
    }
    if (!inputs.empty()) {
        take_inputs(inputs, start);
    }
    apply_sets(sets, options);
    options.scene.seed = seed.value_or(options.scene.seed);
    if (!bindings.empty()) {
        rebind(options.scene, bindings);
    }
    options = modules.laid_over(std::move(options));
    return start;
}

} // namespace orrery
