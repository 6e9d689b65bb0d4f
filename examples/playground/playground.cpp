// The parts of the scenes "shapes", "hooks" and "stack2d".
#include "flow.hpp"
#include "recipes.hpp"
#include "surfaces.hpp"
#include "water.hpp"

namespace playground {
namespace {

class Playground {
public:
    using Needs = orrery::Interfaces<orr_physics>;
    using CanUse = orrery::Interfaces<orr_renderer>;

    explicit Playground(orrery::Setup& setup) : surfaces_(setup), buoyancy_(setup) {
        add_recipes(setup.resources());
        add_spouts_and_drains(setup);
    }

private:
    Surfaces surfaces_;
    Buoyancy buoyancy_;
};

} // namespace
} // namespace playground

ORRERY_PLUGIN(playground::Playground, "playground", "1.0.0");
