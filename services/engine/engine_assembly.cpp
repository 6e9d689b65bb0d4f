// How an engine is put together. engine.cpp has how it runs.
#include "engine.hpp"

#include "linked_files.hpp"
#include "scene_builder.hpp"

#include "scene/scene_origins.hpp"

#include <orrery/input.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace orrery {
namespace {

void take_options(Scene& scene, OptionSet& options) {
    try {
        options.take_from(scene.settings);
    } catch (const ValueError& error) {
        throw scene_error(scene, error);
    }
}

void add_table(const orr_state* state, const orr_module& module, const orr_schema& schema) {
    if (state == nullptr) {
        throw Error(fmt::format("it declares tables, so it must need {}", ORR_STATE_ID));
    }
    if (module.kind == ORR_MODULE_PRESENTATION && schema.kind == ORR_TABLE_SINGLETON &&
        (schema.flags & ORR_TABLE_LOCAL) == 0) {
        throw Error(fmt::format("it is a presentation module, so its singleton {} must be local",
                                view(schema.name)));
    }
    orr_table table = 0;
    call(*state, &orr_state::add_table, &schema, &table);
}

} // namespace

Script scripted_input(const Scene& scene) {
    Script script;
    script.reserve(scene.inputs.size());
    for (const ScriptedInput& input : scene.inputs) {
        script.push_back({input.tick, SetAction{input.action, input.player, input.value}});
    }
    return script;
}

Engine::Engine(EngineOptions options)
    : scene_(std::move(options.scene)),
      script_(options.script ? std::move(*options.script) : scripted_input(scene_)),
      script_is_future_(options.script_is_future), copies_modules_(options.copies_modules),
      kernel_(options.log, options.threads), resource_names_(kernel_, scene_.folder),
      world_(start_modules(options)), control_(*find<orr_state_control>()), clock_table_(world_),
      input_(find<orr_input>()), listeners_(options.listeners) {
    kernel_.jobs.set_scrambled(options.scrambles_jobs);
    control_.set_checks(options.checks);
    if (input_ != nullptr) {
        bind_actions(scene_, *input_);
    }
    if (options.load) {
        load_world(options.load);
    } else {
        take_options(scene_, options_);
        build_scene(scene_, edit_target());
    }
    apply_overrides(options.overrides);
    options.load ? start_loaders() : start_linked_modules();
    tell(&EngineListener::starting);
    if (!options.load) {
        run_startup();
    }
    journal_.reach(tick());
    observe(ORR_ARRIVAL_JUMP);
}

Engine::~Engine() = default;

World Engine::start_modules(const EngineOptions& options) {
    kernel_.roots.add(scene_.folder);
    for (const auto* folders : {&std::as_const(scene_.assets), &options.asset_folders}) {
        for (const std::filesystem::path& folder : *folders) {
            kernel_.roots.add(folder);
        }
    }
    kernel_.roots.add(scene_folder());
    kernel_.interfaces = {{ORR_OPTIONS_ID, {"", &options_.abi()}},
                          {ORR_DEVICE_TABLES_ID, {"", &device_tables_.abi()}},
                          {ORR_SCENE_ID, {"", &scene_instances_.abi()}}};
    for (const auto& [id, table] : options.interfaces) {
        kernel_.interfaces.emplace(id, Provided{"", table});
    }

    ChosenModules chosen =
        options.saved_modules
            ? modules_for_save(scene_, options.roles, *options.saved_modules, options.modules,
                               kernel_.roots)
            : modules_for_scene(scene_, options.roles, named_tables(scene_, options.overrides),
                                options.modules);
    roles_ = std::move(chosen.roles);
    for (const ModuleRole& filled : roles_) {
        kernel_.schedule.set_stand_in(filled.role, filled.module);
    }
    start(std::move(chosen.libraries));

    if (find<orr_state>() == nullptr || find<orr_state_control>() == nullptr) {
        throw Error(fmt::format("the state subsystem must provide {} and {}", ORR_STATE_ID,
                                ORR_STATE_CONTROL_ID));
    }
    return World(*find<orr_state>());
}

void Engine::start(std::vector<Library> libraries) {
    modules_.start(ready_to_start(std::move(libraries), modules_, copies_modules_),
                   [this](const Library& library) { add_tables_of(library); });
}

void Engine::start_loaders() {
    resource_names_.start_loaders(
        modules_, [this](std::vector<Library> libraries) { start(std::move(libraries)); });
}

void Engine::start_linked_modules() {
    Mentions mentions = mentions_in(world(), modules_);
    resource_names_.add(std::move(mentions.resources));
    resource_names_.add(std::move(mentions.guesses));
    start_loaders();
}

void Engine::add_tables_of(const Library& library) {
    for (const orr_schema* schema : tables_in(library.descriptor())) {
        try {
            add_table(find<orr_state>(), library.descriptor(), *schema);
        } catch (const Error& error) {
            const auto rival = std::ranges::find_if(modules_.all(), [&](const auto& module) {
                return declaration_of(view(schema->name), module->descriptor()) != nullptr;
            });
            throw Error(
                rival != modules_.all().end()
                    ? fmt::format(
                          "modules \"{}\" and \"{}\" disagree: {}; build both from one declaration",
                          (*rival)->name(), library.name(), error.what())
                    : fmt::format("module \"{}\": {}", library.name(), error.what()));
        }
    }
}

EditTarget Engine::edit_target() {
    return {world_,   control_,
            input_,   [this](std::string_view typed) { return resource_names_.name(typed); },
            &kernel_, [this] { start_loaders(); }};
}

void Engine::apply_overrides(const std::vector<Assignment>& overrides) {
    EditTarget target = edit_target();
    target.name_resource = [this](std::string_view typed) {
        return resource_names_.name_from_command_line(typed);
    };
    for (const Assignment& assignment : overrides) {
        try {
            if (options_.find(assignment.path)) {
                options_.choose(assignment.path, assignment.value);
            } else {
                target.apply(SetValues{{assignment}});
            }
        } catch (const Error& error) {
            throw Error(fmt::format("--set {}: {}", assignment.path, error.what()));
        }
    }
}

void Engine::load_world(const std::function<void(Engine&)>& load) {
    load(*this);
    if (clock().tick_rate > highest_tick_rate) {
        throw Error(fmt::format("the world has a tick rate of {}, and the limit is {}",
                                clock().tick_rate, highest_tick_rate));
    }
}

void Engine::run_startup() {
    try {
        run_phase(ORR_PHASE_STARTUP);
    } catch (const Fault& fault) {
        // A startup system that gives up has found a mistake in the scene, unless it is a script.
        if (fault.kind() == ORR_VIOLATION_NONE && fault.blame().source.empty()) {
            throw Error(fmt::format("{}: {}", scene_.name, fault.what()));
        }
        throw;
    }
}

void Engine::add_actions(Scene other) {
    std::erase_if(other.actions,
                  [this](const auto& action) { return scene_.actions.contains(action.first); });
    scene_.actions.insert(other.actions.begin(), other.actions.end());
    try {
        if (input_ != nullptr) {
            bind_actions(other, *input_);
        }
    } catch (const Error& error) {
        kernel_.log.write(LogLevel::warning, "", error.what());
    }
}

} // namespace orrery
