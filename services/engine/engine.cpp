#include "engine.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery {

void Engine::step() {
    do {
        step_system();
    } while (mid_tick());
}

void Engine::resimulate() {
    begin_tick(false);
    step();
}

const System* Engine::step_system() {
    if (!mid_tick()) {
        begin_tick(true);
    }
    const System* system = next_system();
    if (system != nullptr) {
        // A tick that a fault ends is no longer under way: it can only be undone.
        const std::size_t index = *std::exchange(next_system_, std::nullopt);
        faulted_ = true;
        run_system(*system, {});
        faulted_ = false;
        next_system_ = index + 1;
    }
    if (next_system() == nullptr) {
        end_tick();
    }
    return system;
}

const System* Engine::next_system() const {
    std::size_t index = next_system_.value_or(0);
    for (std::uint32_t phase = ORR_PHASE_INPUT; phase <= ORR_PHASE_REACT; ++phase) {
        const std::span<const System* const> systems = kernel_.schedule.phase(phase);
        if (index < systems.size()) {
            return systems[index];
        }
        index -= systems.size();
    }
    return nullptr;
}

void Engine::begin_tick(bool hears_devices) {
    check_unreserved("step");
    check_between_ticks("step");
    const std::uint64_t next = tick() + 1;
    replaying_ = next <= journal_.horizon();
    take_live_input(next, hears_devices);
    open_tick();
}

void Engine::step_with(std::span<const SetAction> actions, bool again) {
    check_between_ticks("step");
    forget_future();
    const std::uint64_t next = tick() + 1;
    for (const SetAction& action : actions) {
        journal_.schedule({next, action});
    }
    journal_.reach(next);
    replaying_ = again;
    open_tick();
    step();
}

void Engine::open_tick() {
    kernel_.schedule.resolve();
    tell(&EngineListener::before_tick);
    replay_commands();
    control_.begin_tick();
    next_system_ = 0;
}

void Engine::take_live_input(std::uint64_t next, bool hears_devices) {
    // Devices are polled during a replay too, so that what they did then is dropped, not delayed.
    const orr_action_change* changes = nullptr;
    const std::uint32_t count =
        input_ != nullptr && hears_devices ? input_->poll(input_, &changes) : 0;
    if (replaying_) {
        return;
    }
    for (const Journal::Entry& entry :
         std::ranges::equal_range(script_, next, {}, &Journal::Entry::tick)) {
        journal_.schedule(entry);
    }
    for (const orr_action_change& change : std::span(changes, count)) {
        journal_.schedule(
            {next, SetAction{std::string(view(change.action)), change.player, change.value}});
    }
    journal_.reach(next);
}

void Engine::end_tick() {
    control_.end_tick();
    next_system_.reset();
    tell(&EngineListener::after_tick);
    observe(replaying_ ? ORR_ARRIVAL_RESIMULATED : ORR_ARRIVAL_NEW);
}

void Engine::present(float fraction, float frame_seconds) {
    run_phase(ORR_PHASE_PRESENT,
              {.fraction = fraction, .frame_seconds = frame_seconds, .world = worlds_replaced_});
}

void Engine::observe(std::uint32_t arrival) {
    if (arrival != ORR_ARRIVAL_NEW && looking_away_) {
        return;
    }
    run_phase(ORR_PHASE_OBSERVE, {.arrival = arrival, .world = worlds_replaced_});
}

Value Engine::get(std::string_view path) const {
    const std::optional<std::string> choice = options_.find(path);
    return choice ? Value(*choice) : reader().get(parse_path(path));
}

void Engine::drop_future() {
    check_unreserved("drop the future");
    check_between_ticks("drop the future");
    forget_future();
}

void Engine::forget_future() {
    const bool had_recording = std::exchange(script_is_future_, false);
    if (had_recording) {
        script_.clear();
    }
    if (had_recording || journal_.horizon() > tick() || journal_.applied() < journal_.size()) {
        journal_.drop_future(tick());
        tell(&EngineListener::future_dropped);
    }
}

Engine::Snapshot Engine::snapshot() const {
    check_between_ticks("take a snapshot");
    return {control().snapshot(), journal_.applied(), retired_.size()};
}

void Engine::restore(const Snapshot& snapshot) {
    check_unreserved("go to another tick");
    peek(snapshot);
    observe(ORR_ARRIVAL_JUMP);
}

void Engine::roll_back(const Snapshot& snapshot) {
    peek(snapshot);
    forget_future();
    observe(ORR_ARRIVAL_JUMP);
}

void Engine::peek(const Snapshot& snapshot) {
    const bool migrates = snapshot.tables_retired != retired_.size();
    const StateControl::Snapshot before = migrates ? control().snapshot() : nullptr;
    control_.restore(snapshot.world);
    device_tables_.discard();
    try {
        if (migrates) {
            retired_.migrate();
            retired_.clear_rows();
        }
    } catch (const Error& error) {
        control_.restore(before);
        throw Error(fmt::format("cannot go back to before a reload: {}", error.what()));
    }
    journal_.move_to(snapshot.journal_applied);
    journal_.reach(tick());
    next_system_.reset();
    faulted_ = false;
}

void Engine::look_away(const std::function<void()>& look) {
    const Snapshot present = snapshot();
    const bool looked_away = std::exchange(looking_away_, true);
    const auto come_back = [&] {
        looking_away_ = looked_away;
        peek(present);
    };
    try {
        look();
    } catch (...) {
        come_back();
        throw;
    }
    come_back();
}

void Engine::replace_world(const std::function<void(Engine&)>& load, Script script) {
    check_unreserved("load another world");
    const Snapshot before = snapshot();
    try {
        load_world(load);
    } catch (...) {
        control_.restore(before.world);
        throw;
    }
    script_ = std::move(script);
    script_is_future_ = false;
    ++worlds_replaced_;
    journal_ = {};
    journal_.reach(tick());
    tell(&EngineListener::world_replaced);
    observe(ORR_ARRIVAL_JUMP);
}

void Engine::drop_derived() {
    write_back();
    scene_instances_.drop_derived();
    for (const auto& module : modules_.all()) {
        module->drop_derived();
    }
}

void Engine::run_phase(std::uint32_t phase, const orr_tick& tick) {
    for (const System* system : kernel_.schedule.phase(phase)) {
        run_system(*system, tick);
    }
}

void Engine::run_system(const System& system, orr_tick tick) {
    write_back(&system);
    const WorldClock now = clock();
    tick = tick_from(now, tick);

    const bool presents = system.abi.phase >= ORR_PHASE_OBSERVE;
    const orr_scope scope{.struct_size = sizeof scope,
                          .kind = presents ? ORR_SCOPE_PRESENTATION : ORR_SCOPE_TICK,
                          .author =
                              presents || system.abi.phase == ORR_PHASE_STARTUP ? 0 : system.id,
                          .access = system.abi.access};
    try {
        const Kernel::Running running(kernel_, system, now.tick);
        control_.in_scope(scope, [&] {
            Cause cause;
            if (system.abi.run(system.abi.user, &tick, &cause) != ORR_OK) {
                throw Error(cause.size != 0 ? message(cause) : "it gave no reason");
            }
        });
    } catch (const BrokenRule& broken) {
        throw make_fault(WorldReader(world_), system, broken.violation(), broken.what(),
                         std::exchange(kernel_.whereabouts, {}));
    } catch (const Error& error) {
        throw make_fault(WorldReader(world_), system, {}, error.what(),
                         std::exchange(kernel_.whereabouts, {}));
    }
    if (!presents) {
        tell(&EngineListener::after_system, system);
    }
}

void Engine::check_between_ticks(std::string_view deed) const {
    if (!ruin_.empty()) {
        throw Error(fmt::format("cannot {}: {}", deed, ruin_));
    }
    if (faulted_) {
        throw Error(fmt::format(
            "cannot {}: the last tick was abandoned half way; go back to an earlier one first",
            deed));
    }
    if (mid_tick()) {
        throw Error(
            fmt::format("cannot {} in the middle of tick {}; step to its end first", deed, tick()));
    }
}

void Engine::check_unreserved(std::string_view deed) const {
    if (!reserved_.empty()) {
        throw Error(fmt::format("cannot {}: {}", deed, reserved_));
    }
}

const Module* Engine::inexact_module() const {
    const auto found =
        std::ranges::find(modules_.all(), ORR_MODULE_INEXACT,
                          [](const auto& module) { return module->descriptor().kind; });
    return found != modules_.all().end() ? found->get() : nullptr;
}

void Engine::check_exact(std::string_view deed) const {
    if (const Module* module = inexact_module()) {
        throw Error(
            fmt::format("cannot {}: module \"{}\" is inexact, and keeps state outside tables", deed,
                        module->name()));
    }
}

} // namespace orrery
