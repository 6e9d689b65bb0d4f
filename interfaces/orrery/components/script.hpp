// The component of the script subsystem. docs/scripts.md says what it does.
#pragma once

#include <orrery/reflect.hpp>

namespace orrery {

struct Scripted {
    ResourceName file;
    Tagged vars;  ///< A table, or nothing.
    Text started; ///< The file whose `start` has run.
};
ORRERY_REFLECT(Scripted, "script", ORR_TABLE_COMPONENT, 0, file, vars, started);

} // namespace orrery
