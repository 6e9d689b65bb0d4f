#pragma once

#include "command.hpp"
#include "fault.hpp"
#include "journal.hpp"
#include "resource_names.hpp"
#include "state_control.hpp"

#include "kernel/kernel.hpp"
#include "kernel/module_set.hpp"
#include "reflection/world_reader.hpp"
#include "scene/scene.hpp"

#include <orrery/table.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

struct EngineOptions {
    Scene scene;

    /// Set after the scene's own values, before the startup systems run.
    std::vector<Assignment> overrides;

    /// Roots beside the scene's own.
    std::vector<std::filesystem::path> asset_folders;

    /// Roles to fill beside state, input and physics, such as "renderer".
    std::vector<std::string> roles;

    /// Modules that are part of the program, and function tables that the host offers by id. They
    /// must outlive the engine.
    std::vector<const orr_module*> modules;
    std::map<std::string, const void*> interfaces;

    /// Zero means one for each core.
    std::uint32_t threads = 0;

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
    };

    /// Starts the modules, builds the scene and runs the startup systems, which makes tick 0.
    explicit Engine(EngineOptions options);
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    ~Engine();

    /// Makes the next tick. Up to the journal's horizon it replays; past it, it takes the scene's
    /// scripted input and the devices'. After a `Fault` the world is half changed, and only
    /// `restore` makes it whole.
    void step();

    /// Runs the present phase for one frame.
    void present(float fraction, float frame_seconds);

    /// Applies a command at once, stamps it with the next tick, and drops the journal's future.
    /// Returns the entity that it spawned, if any. If it throws, nothing has changed.
    Entity submit(Command command);

    [[nodiscard]] Snapshot snapshot() const { return {control_.snapshot(), journal_.applied()}; }
    void restore(const Snapshot& snapshot);

    /// Has every module forget its derived data.
    void drop_derived();

    [[nodiscard]] std::uint64_t tick() const { return clock().tick; }
    [[nodiscard]] WorldClock clock() const { return clock_table_.get(); }
    [[nodiscard]] std::uint64_t hash() const { return control_.hash(); }
    [[nodiscard]] std::uint32_t entity_count() const { return reader().entity_count(); }
    [[nodiscard]] Value get(std::string_view path) const { return reader().get(parse_path(path)); }

    /// For reading. All writes go through `submit`.
    [[nodiscard]] World world() const { return world_; }
    [[nodiscard]] WorldReader reader() const { return WorldReader(world_); }

    [[nodiscard]] const StateControl& control() const { return control_; }
    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] const Journal& journal() const { return journal_; }
    [[nodiscard]] const ModuleSet& modules() const { return modules_; }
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
    void apply_overrides(const std::vector<Assignment>& overrides);
    void run_startup();

    [[nodiscard]] EditTarget edit_target();
    void take_live_input(std::uint64_t next);
    void observe(std::uint32_t arrival);
    void run_phase(std::uint32_t phase, orr_tick tick = {});
    void run_system(const System& system, const orr_tick& tick);
    void check_whole() const;

    Scene scene_;
    Kernel kernel_;
    ModuleSet modules_{kernel_};
    ResourceNames resource_names_;
    World world_;
    StateControl control_;
    Read<WorldClock> clock_table_;
    const orr_input* input_;
    Journal journal_;
    bool faulted_ = false;
};

} // namespace orrery
