#pragma once

#include "command.hpp"
#include "device_tables.hpp"
#include "engine_listener.hpp"
#include "fault.hpp"
#include "journal.hpp"
#include "module_search.hpp"
#include "option_set.hpp"
#include "reload_plan.hpp"
#include "resource_names.hpp"
#include "retired_tables.hpp"
#include "scene_instances.hpp"
#include "state_control.hpp"

#include "kernel/kernel.hpp"
#include "kernel/module_set.hpp"
#include "reflection/world_reader.hpp"
#include "scene/scene.hpp"

#include <orrery/table.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

/// A scene's `[[input]]`, as commands.
Script scripted_input(const Scene& scene);

struct EngineOptions {
    Scene scene;

    /// Set after the scene's own values, before the startup systems run.
    std::vector<Assignment> overrides;

    /// In place of the scene's `[[input]]`.
    std::optional<Script> script;

    /// Whether the script is the rest of a recorded run. It is then dropped as the journal's future
    /// is, and is no part of a save.
    bool script_is_future = false;

    /// For a world from a save: the modules that it needs, in place of the default ones, and what
    /// fills its tables, in place of the scene's entities and the startup systems.
    std::optional<std::vector<ModuleRole>> saved_modules;
    std::function<void(Engine&)> load;

    /// Roots beside the scene's own.
    std::vector<std::filesystem::path> asset_folders;

    /// Roles to fill beside state, input and physics, such as "renderer".
    std::vector<std::string> roles;

    /// Modules that are part of the program, function tables that the host offers by id, and those
    /// who listen from the first startup system on. They must outlive the engine.
    std::vector<const orr_module*> modules;
    std::map<std::string, const void*> interfaces;
    std::vector<EngineListener*> listeners;

    /// Zero means one for each core.
    std::uint32_t threads = 0;

    /// See `JobPool::set_scrambled`.
    bool scrambles_jobs = false;

    /// Whether modules run from private copies, so that their files may be overwritten meanwhile.
    bool copies_modules = false;

    /// The ORR_CHECK flags.
    std::uint32_t checks = ORR_CHECK_FINITE;

    LogSink log = standard_error_sink();
};

/// One world, with the modules that run it and the journal that feeds it. It belongs to one thread.
class Engine {
public:
    struct Snapshot {
        StateControl::Snapshot world;
        std::size_t journal_applied = 0;
        std::size_t tables_retired = 0; ///< By the reloads before it.
    };

    /// Starts the modules, builds the scene and runs the startup systems, which makes tick 0.
    explicit Engine(EngineOptions options);
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    ~Engine();

    /// Makes the next tick, or the rest of one that has begun. Up to the journal's horizon it
    /// replays; past it, it takes the script's commands and the devices'. After a `Fault` the world
    /// is half changed, and only `restore` makes it whole.
    void step();

    /// The same, one system at a time. Returns the one that ran; null if ticks have no systems.
    const System* step_system();

    /// A step below the horizon that leaves the devices alone, so that what they did is kept for
    /// later.
    void resimulate();

    /// Gives the world to one driver, such as a match, which then calls the three functions below.
    /// Other steps, edits, restores, loads and reloads are refused with `reason`; empty frees it.
    void reserve(std::string reason) { reserved_ = std::move(reason); }

    /// Makes the next tick from these actions alone, and not from the script or the devices.
    /// `again` tells `observe` that a tick of this number has been made before.
    void step_with(std::span<const SetAction> actions, bool again);

    /// Restores a snapshot and forgets the journal's future.
    void roll_back(const Snapshot& snapshot);

    /// Restores a snapshot without telling `observe`, for a look at it. Come back the same way.
    void peek(const Snapshot& snapshot);

    /// Lets `look` restore and make other ticks, of which `observe` hears nothing, and comes back
    /// to the present, also after a throw.
    void look_away(const std::function<void()>& look);

    /// Applies the journal's commands for the next tick until the world has had `entries` in all.
    void replay_commands(std::size_t entries = SIZE_MAX);

    [[nodiscard]] bool mid_tick() const { return next_system_.has_value(); }

    /// Whether the last tick was abandoned half way.
    [[nodiscard]] bool faulted() const { return faulted_; }

    /// What `step_system` would run; null if ticks have no systems.
    [[nodiscard]] const System* next_system() const;

    /// Runs the present phase for one frame.
    void present(float fraction, float frame_seconds);

    /// Applies a command at once, stamps it with the next tick, and drops the journal's future.
    /// Returns the entity that it spawned, if any. If it throws, nothing has changed. Options
    /// among its values are chosen, and are no part of the journal.
    Entity submit(Command command);

    /// Calls a module's command, and returns its result. One that may write the world is submitted.
    Value call(const CallCommand& command);
    Value call(std::string name, const Value::Table& arguments);

    /// Takes up new builds and files, and keeps the world: tables whose layouts changed migrate by
    /// name. Every module that holds something of theirs is started again too, and all those are
    /// returned. If it throws, the old builds run on with the world as it was.
    std::vector<std::string> reload(const Reload& reload);

    /// Tells those who keep the ticks after the present that they may come out differently.
    void void_future();

    /// Forgets the journal's future, so that the next step hears devices again.
    void drop_future();

    /// Frees the commands that came before a snapshot. No earlier one may be restored afterwards.
    void forget_before(const Snapshot& oldest) { journal_.forget_before(oldest.journal_applied); }

    /// Between ticks.
    [[nodiscard]] Snapshot snapshot() const;

    /// One from before a reload is migrated. If that throws, nothing has changed.
    void restore(const Snapshot& snapshot);

    /// Has `load` fill the tables anew, and starts the journal again with another script. If it
    /// throws, nothing has changed.
    void replace_world(const std::function<void(Engine&)>& load, Script script);

    /// Has every module forget its derived data.
    void drop_derived();

    /// Starts the module for a role, such as "renderer", unless it runs already.
    void add_role(const std::string& role);

    /// Starts those of our modules that the world's and the modules' linked files need.
    void start_linked_modules();

    /// Declares and binds the actions of another scene that this one lacks.
    void add_actions(Scene other);

    /// Each throws an error that says what cannot be done, such as "seek", and why.
    void check_between_ticks(std::string_view deed) const;
    void check_exact(std::string_view deed) const;
    void check_unreserved(std::string_view deed) const;

    /// The first that keeps state outside tables; null if none does.
    [[nodiscard]] const Module* inexact_module() const;

    void add_listener(EngineListener& listener) { listeners_.push_back(&listener); }
    void remove_listener(EngineListener& listener) { std::erase(listeners_, &listener); }

    [[nodiscard]] std::uint64_t tick() const { return clock().tick; }
    [[nodiscard]] WorldClock clock() const { return clock_table_.get(); }
    [[nodiscard]] std::uint64_t hash() const { return control().hash(); }
    [[nodiscard]] std::uint32_t entity_count() const { return WorldReader(world_).entity_count(); }

    /// Of the world, or of an option.
    [[nodiscard]] Value get(std::string_view path) const;

    /// For reading. All writes go through `submit`. This and `control` first bring back the tables
    /// that are on a device, so ask again after a step.
    [[nodiscard]] World world() const {
        write_back();
        return world_;
    }
    [[nodiscard]] WorldReader reader() const { return WorldReader(world()); }
    [[nodiscard]] const StateControl& control() const {
        write_back();
        return control_;
    }

    /// Whether a snapshot or a hash would have to wait for a device.
    [[nodiscard]] bool has_tables_on_device() const { return device_tables_.any_ahead(); }

    [[nodiscard]] const OptionSet& options() const { return options_; }
    [[nodiscard]] const Scene& scene() const { return scene_; }
    /// Empty if it is a recording's future.
    [[nodiscard]] std::span<const Journal::Entry> lasting_script() const {
        return std::span(script_).first(script_is_future_ ? 0 : script_.size());
    }
    [[nodiscard]] const Journal& journal() const { return journal_; }
    [[nodiscard]] const ModuleSet& modules() const { return modules_; }
    [[nodiscard]] const std::vector<ModuleRole>& roles() const { return roles_; }
    [[nodiscard]] const Kernel& kernel() const { return kernel_; }
    Kernel& kernel() { return kernel_; }

    /// Null if nothing provides it.
    template <class Table> [[nodiscard]] const Table* find() const {
        const auto found = kernel_.interfaces.find(interface_id<Table>);
        return found != kernel_.interfaces.end() ? static_cast<const Table*>(found->second.table)
                                                 : nullptr;
    }

private:
    /// Returns the world of the state subsystem, which is one of them.
    World start_modules(const EngineOptions& options);
    void start(std::vector<Library> libraries);
    void start_loaders();
    void add_tables_of(const Library& library);
    void swap_builds(const ReloadPlan& plan, const ResourceCache::Files& files);
    void start_again(const std::vector<Library>& stopped);
    void resume_with(const std::vector<Library>& restarted);
    void apply_overrides(const std::vector<Assignment>& overrides);
    void run_startup();
    void load_world(const std::function<void(Engine&)>& load);

    [[nodiscard]] EditTarget edit_target();

    /// If it throws, an undoable one has changed nothing.
    Applied apply(const Command& command, bool undoable);
    Applied apply_and_journal(Command command);
    void set_values(SetValues command);
    void write_back(const System* reader = nullptr) const {
        if (device_tables_.any_ahead()) {
            device_tables_.write_back(control_, reader);
        }
    }
    void replay(const Journal::Entry& entry);
    void begin_tick(bool hears_devices);
    void open_tick();
    void forget_future();
    void take_live_input(std::uint64_t next, bool hears_devices);
    void end_tick();
    void observe(std::uint32_t arrival);
    void run_phase(std::uint32_t phase, const orr_tick& tick = {});
    void run_system(const System& system, orr_tick tick);

    template <class... Parameters, class... Arguments>
    void tell(void (EngineListener::*event)(Engine&, Parameters...),
              const Arguments&... arguments) {
        for (EngineListener* listener : listeners_) {
            (listener->*event)(*this, arguments...);
        }
    }

    Scene scene_;
    Script script_;
    bool script_is_future_;
    bool copies_modules_;
    Kernel kernel_;
    OptionSet options_;
    mutable DeviceTables device_tables_; ///< A write-back changes nothing that can be seen.
    SceneInstances scene_instances_{kernel_, scene_};
    ModuleSet modules_{kernel_};
    std::vector<ModuleRole> roles_;
    ResourceNames resource_names_;
    World world_;
    StateControl control_;
    Read<WorldClock> clock_table_;
    RetiredTables retired_{world_, control_, modules_};
    const orr_input* input_;
    Journal journal_;
    std::vector<EngineListener*> listeners_;

    /// During a tick: how many of its systems have run.
    std::optional<std::size_t> next_system_;
    std::uint32_t worlds_replaced_ = 0;
    bool replaying_ = false;
    bool faulted_ = false;
    bool looking_away_ = false;
    std::string reserved_;
    std::string ruin_; ///< Why nothing more can be done, if that is so.
};

/// Has a listener hear an engine for as long as this lives.
class Listening {
public:
    Listening(Engine& engine, EngineListener& listener) : engine_(&engine), listener_(&listener) {
        engine.add_listener(listener);
    }
    Listening(const Listening&) = delete;
    Listening& operator=(const Listening&) = delete;
    ~Listening() { engine_->remove_listener(*listener_); }

private:
    Engine* engine_;
    EngineListener* listener_;
};

} // namespace orrery
