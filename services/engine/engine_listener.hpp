#pragma once

#include "command.hpp"

#include "kernel/schedule.hpp"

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

    /// Another world was loaded, and the journal starts again.
    virtual void world_replaced(Engine& /*engine*/) {}
};

} // namespace orrery
