#include "ui/panel.hpp"

namespace orrery::studio {

std::unique_ptr<Panel> make_viewport(Workbench& /*bench*/) {
    return std::make_unique<Panel>();
}

} // namespace orrery::studio
