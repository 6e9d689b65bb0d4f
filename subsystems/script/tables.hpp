// The tables that scripts keep, beside the component `script`.
#pragma once

#include <orrery/components/script.hpp>
#include <orrery/components/signal.hpp>

#include <array>

namespace orrery::script {

struct ScriptTimer {
    Entity entity;
    Text name;
    Tagged data;
    std::uint64_t due = 0;    ///< A tick.
    std::uint64_t period = 0; ///< In ticks; zero for one that fires once.
};
ORRERY_REFLECT(ScriptTimer, "script_timer", ORR_TABLE_ROWS, 0, entity, name, data, due, period);

/// The memory of a script's `present`.
struct LocalScript {
    /// A local row outlasts a rollback, after which its slot may have another occupant.
    Entity owner;

    Tagged vars; ///< What the script sees as `self.locals`.
};
ORRERY_REFLECT(LocalScript, "local_script", ORR_TABLE_COMPONENT, ORR_TABLE_LOCAL, owner, vars);

/// Every module that runs Lua declares these.
inline constexpr std::array script_tables{&schema_of<Scripted>, &schema_of<Signal>,
                                          &schema_of<ScriptTimer>, &schema_of<LocalScript>};

} // namespace orrery::script
