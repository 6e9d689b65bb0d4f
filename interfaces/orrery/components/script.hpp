// The component of the script subsystem. docs/guides/scripts.md says what it does.
#pragma once

#include <orrery/reflect.hpp>

namespace orrery {

/// Runs a Lua file for its entity.
struct Scripted {
    ResourceName file; ///< A `.lua` file.
    Tagged vars;       ///< The script's variables: a table, or nothing.
    Text started;      ///< The file whose `start` has run. The subsystem sets it.
};
ORRERY_REFLECT(Scripted, "script", ORR_TABLE_COMPONENT, 0, file, vars, started);

} // namespace orrery
