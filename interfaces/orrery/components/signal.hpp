// The event by which scripts, triggers, timers, objectives and the game's flow talk to each other.
// Each module that sends or hears it lists it among its tables.
#pragma once

#include <orrery/reflect.hpp>

namespace orrery {

/// How scripts, triggers, timers, objectives and the flow talk to each other.
struct Signal {
    Text name;     ///< Any text. Those that begin with `flow.` are the flow's.
    Entity sender; ///< Or none. It may be dead when the signal is heard.
    Entity target; ///< Only its script, timer and objective hear it. With none, everyone does.
    Tagged data;
};
ORRERY_REFLECT(Signal, "signal", ORR_TABLE_EVENT, 0, name, sender, target, data);

} // namespace orrery
