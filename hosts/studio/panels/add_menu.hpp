#pragma once

namespace orrery::studio {

/// Shows the menu Add at the pointer.
void open_add_menu();

} // namespace orrery::studio
