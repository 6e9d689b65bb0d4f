#pragma once

namespace orrery::studio {

/// Fills the current window with what the studio's keys and the mouse do.
void draw_key_list();

} // namespace orrery::studio
