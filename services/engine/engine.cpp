#include "engine.hpp"

#include "module_search.hpp"
#include "scene_builder.hpp"

#include <orrery/input.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace orrery {

Engine::Engine(EngineOptions options)
    : scene_(std::move(options.scene)), kernel_(options.log, options.threads),
      resource_names_(kernel_, scene_.folder), world_(start_modules(options)),
      control_(*find<orr_state_control>()), clock_table_(world_), input_(find<orr_input>()) {
    control_.set_checks(options.checks);
    if (input_ != nullptr) {
        bind_actions(scene_, *input_);
    }
    build_scene(scene_, edit_target());
    apply_overrides(options.overrides);
    start(resource_names_.take_loaders());
    run_startup();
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
    for (const auto& [id, table] : options.interfaces) {
        kernel_.interfaces.emplace(id, Provided{"", table});
    }

    std::vector<Library> libraries =
        modules_for(scene_, options.roles, named_tables(scene_, options.overrides));
    for (const orr_module* module : options.modules) {
        libraries.emplace_back(*module);
    }
    start(std::move(libraries));

    if (find<orr_state>() == nullptr || find<orr_state_control>() == nullptr) {
        throw Error(fmt::format("the state subsystem must provide {} and {}", ORR_STATE_ID,
                                ORR_STATE_CONTROL_ID));
    }
    return World(*find<orr_state>());
}

void Engine::start(std::vector<Library> libraries) {
    modules_.start(std::move(libraries), [this](const Library& library) {
        const orr_module& module = library.descriptor();
        for (const orr_schema* schema : std::span(module.tables, module.table_count)) {
            try {
                if (find<orr_state>() == nullptr) {
                    throw Error(
                        fmt::format("it declares tables, so it must need {}", ORR_STATE_ID));
                }
                if (module.kind == ORR_MODULE_PRESENTATION && schema->kind == ORR_TABLE_SINGLETON &&
                    (schema->flags & ORR_TABLE_LOCAL) == 0) {
                    throw Error(fmt::format(
                        "it is a presentation module, so its singleton {} must be local",
                        view(schema->name)));
                }
                orr_table table = 0;
                call(*find<orr_state>(), &orr_state::add_table, schema, &table);
            } catch (const Error& error) {
                throw Error(fmt::format("module \"{}\": {}", library.name(), error.what()));
            }
        }
    });
}

EditTarget Engine::edit_target() {
    return {world_, control_, input_,
            [this](std::string_view typed) { return resource_names_.name(typed); }};
}

void Engine::apply_overrides(const std::vector<Assignment>& overrides) {
    EditTarget target = edit_target();
    target.name_resource = [this](std::string_view typed) {
        return resource_names_.name_from_command_line(typed);
    };
    for (const Assignment& assignment : overrides) {
        try {
            target.apply(SetValues{{assignment}});
        } catch (const Error& error) {
            throw Error(fmt::format("--set {}: {}", assignment.path, error.what()));
        }
    }
}

void Engine::run_startup() {
    try {
        run_phase(ORR_PHASE_STARTUP);
    } catch (const Fault& fault) {
        // A startup system that gives up has found a mistake in the scene.
        if (fault.kind() == ORR_VIOLATION_NONE) {
            throw Error(fmt::format("{}: {}", scene_.name, fault.what()));
        }
        throw;
    }
}

void Engine::step() {
    check_whole();
    kernel_.schedule.resolve();
    const std::uint64_t next = tick() + 1;
    const bool replaying = next <= journal_.horizon();

    faulted_ = true;
    take_live_input(next);
    for (const Journal::Entry& entry : journal_.take(next)) {
        edit_target().apply(entry.command);
    }
    control_.begin_tick();
    for (std::uint32_t phase = ORR_PHASE_INPUT; phase <= ORR_PHASE_REACT; ++phase) {
        run_phase(phase);
    }
    control_.end_tick();
    faulted_ = false;

    observe(replaying ? ORR_ARRIVAL_RESIMULATED : ORR_ARRIVAL_NEW);
}

void Engine::take_live_input(std::uint64_t next) {
    // Devices are polled during a replay too, so that what they did then is dropped, not delayed.
    const orr_action_change* changes = nullptr;
    const std::uint32_t count = input_ != nullptr ? input_->poll(input_, &changes) : 0;
    if (next <= journal_.horizon()) {
        return;
    }
    for (const ScriptedInput& input :
         std::ranges::equal_range(scene_.inputs, next, {}, &ScriptedInput::tick)) {
        journal_.schedule({next, SetAction{input.action, input.player, input.value}});
    }
    for (const orr_action_change& change : std::span(changes, count)) {
        journal_.schedule(
            {next, SetAction{std::string(view(change.action)), change.player, change.value}});
    }
    journal_.reach(next);
}

void Engine::present(float fraction, float frame_seconds) {
    run_phase(ORR_PHASE_PRESENT, {.fraction = fraction, .frame_seconds = frame_seconds});
}

void Engine::observe(std::uint32_t arrival) {
    run_phase(ORR_PHASE_OBSERVE, {.arrival = arrival});
}

Entity Engine::submit(Command command) {
    check_whole();
    if (const auto* input = std::get_if<SetAction>(&command)) {
        scene_.check_action(input->action);
    }

    const StateControl::Snapshot before = control_.snapshot();
    Entity spawned;
    try {
        spawned = edit_target().apply(command);
        start(resource_names_.take_loaders());
    } catch (const BrokenRule& broken) {
        control_.restore(before);
        throw Error(fmt::format("the edit would have {}", broken.what()));
    } catch (...) {
        control_.restore(before);
        throw;
    }
    journal_.record(tick(), std::move(command));
    observe(ORR_ARRIVAL_JUMP);
    return spawned;
}

void Engine::restore(const Snapshot& snapshot) {
    control_.restore(snapshot.world);
    journal_.move_to(snapshot.journal_applied);
    journal_.reach(tick());
    faulted_ = false;
    observe(ORR_ARRIVAL_JUMP);
}

void Engine::drop_derived() {
    for (const auto& module : modules_.all()) {
        module->drop_derived();
    }
}

void Engine::run_phase(std::uint32_t phase, orr_tick tick) {
    const WorldClock now = clock();
    tick.struct_size = sizeof tick;
    tick.dt = 1.0F / static_cast<float>(now.tick_rate);
    tick.number = now.tick;
    tick.seed = now.seed;
    for (const System* system : kernel_.schedule.phase(phase)) {
        run_system(*system, tick);
    }
}

void Engine::run_system(const System& system, const orr_tick& tick) {
    const bool presents = system.abi.phase >= ORR_PHASE_OBSERVE;
    const orr_scope scope{.struct_size = sizeof scope,
                          .kind = presents ? ORR_SCOPE_PRESENTATION : ORR_SCOPE_TICK,
                          .author =
                              presents || system.abi.phase == ORR_PHASE_STARTUP ? 0 : system.id,
                          .access = system.abi.access};
    const Kernel::Running running(kernel_, system);
    try {
        control_.in_scope(scope, [&] {
            Cause cause;
            if (system.abi.run(system.abi.user, &tick, &cause) != ORR_OK) {
                throw Error(cause.size != 0 ? message(cause) : "it gave no reason");
            }
        });
    } catch (const BrokenRule& broken) {
        throw make_fault(reader(), system, broken.violation(), broken.what());
    } catch (const Error& error) {
        throw make_fault(reader(), system, {}, error.what());
    }
}

void Engine::check_whole() const {
    if (faulted_) {
        throw Error("the last tick was abandoned half way; restore an earlier one first");
    }
}

} // namespace orrery
