// The event by which scripts, triggers, timers, objectives and the game's flow talk to each other.
// Each module that sends or hears it lists it among its tables.
#pragma once

#include <orrery/reflect.hpp>

namespace orrery {

struct Signal {
    Text name;
    Entity sender;
    Entity target; ///< With none, it is for everyone.
    Tagged data;
};
ORRERY_REFLECT(Signal, "signal", ORR_TABLE_EVENT, 0, name, sender, target, data);

} // namespace orrery
