// What the editor's panels ask before they read or change the world.
#pragma once

#include "editor/workbench.hpp"

#include <string_view>

namespace orrery::studio {

/// For looking at on every frame. It waits for no device, so a table that lies on one is as it was
/// when the hash was last taken.
inline World shown_world(Workbench& bench) {
    return World(*bench.engine().find<orr_state>());
}

/// Empty if the world can be edited now.
inline std::string_view why_not_editable(Workbench& bench) {
    if (bench.session().online()) {
        return "The world cannot be edited during a match.";
    }
    if (bench.engine().faulted()) {
        return "The last tick failed. Go back or reset to edit.";
    }
    return bench.engine().mid_tick() ? "A tick is half made. Finish it to edit." : "";
}

} // namespace orrery::studio
