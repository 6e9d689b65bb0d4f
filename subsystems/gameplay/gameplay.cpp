// Triggers, timers, objectives and the flow of a game, all as data.
#include "systems.hpp"

namespace orrery::gameplay {
namespace {

ORRERY_DECLARE(Trigger);
ORRERY_DECLARE(Timer);
ORRERY_DECLARE(Objective);
ORRERY_DECLARE(Flow);
ORRERY_DECLARE(LevelMember);
ORRERY_DECLARE(ShownIn);
ORRERY_DECLARE(WalkControls);
ORRERY_DECLARE(Signal);

struct Module {
    using Needs = Interfaces<orr_scene>;
    using CanUse = Interfaces<orr_input>;

    explicit Module(Setup& setup) {
        add_controls(setup);
        add_triggers(setup);
        add_timers(setup);
        add_objectives(setup);
        add_flow(setup);
        add_huds(setup);
    }
};

} // namespace
} // namespace orrery::gameplay

ORRERY_PLUGIN(orrery::gameplay::Module, "gameplay", "1.0.0");
