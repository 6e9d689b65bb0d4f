#include "ui/panel.hpp"

namespace orrery::studio {

std::unique_ptr<Panel> make_log_panel(Workbench& /*bench*/) {
    return std::make_unique<Panel>();
}

} // namespace orrery::studio
