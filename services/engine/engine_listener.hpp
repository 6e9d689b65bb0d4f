#pragma once

#include "journal.hpp"

#include "kernel/library.hpp"
#include "kernel/schedule.hpp"

#include <vector>

namespace orrery {

class Engine;

/// Hears what an engine does, replays included. Each call comes between barriers, so it may read
/// the world and take snapshots.
class EngineListener {
public:
    EngineListener() = default;
    EngineListener(const EngineListener&) = delete;
    EngineListener& operator=(const EngineListener&) = delete;
    virtual ~EngineListener() = default;

    /// The modules have started and the tables are filled, and no system has run yet.
    virtual void starting(Engine& /*engine*/) {}

    /// The next tick's commands are all in the journal, and some may be still to apply.
    virtual void before_tick(Engine& /*engine*/) {}

    /// The command is in the journal, and the world has had it.
    virtual void after_command(Engine& /*engine*/, const Command& /*command*/) {}

    /// For the systems of startup and of a tick.
    virtual void after_system(Engine& /*engine*/, const System& /*system*/) {}

    virtual void after_tick(Engine& /*engine*/) {}

    /// The journal has forgotten what came after the present.
    virtual void future_dropped(Engine& /*engine*/) {}

    /// The journal keeps its commands, but the ticks after the present may come out differently.
    virtual void future_voided(Engine& /*engine*/) {}

    /// These were stopped and started again, so their function tables are new, and they have
    /// forgotten what a host told them. A reload that fails does this too.
    virtual void modules_restarted(Engine& /*engine*/, const std::vector<Library>& /*modules*/) {}

    virtual void reloaded(Engine& /*engine*/, const Journal::Reloaded& /*mark*/) {}

    /// Another world was loaded, and the journal starts again.
    virtual void world_replaced(Engine& /*engine*/) {}
};

} // namespace orrery
