#include "signals.hpp"
#include "systems.hpp"

namespace orrery::gameplay {
namespace {

/// What comes in the tick of the signal that starts it does not count, so that one signal can end
/// an objective and start the next.
void pursue(Objective& objective, Entity entity, Signals& signals) {
    if (objective.state == ObjectiveState::waiting) {
        if (objective.start != Text{}) {
            const bool starts = signals.heard(objective.start, entity) != 0;
            objective.state = starts ? ObjectiveState::active : ObjectiveState::waiting;
            return;
        }
        objective.state = ObjectiveState::active;
    }
    if (objective.state != ObjectiveState::active) {
        return;
    }

    objective.count += signals.heard(objective.counts, entity);
    if (objective.count >= objective.goal) {
        objective.state = ObjectiveState::done;
        signals.send({.name = objective.signal, .sender = entity});
    } else if (signals.heard(objective.fails_on, entity) != 0) {
        objective.state = ObjectiveState::failed;
    }
}

} // namespace

void add_objectives(Setup& setup) {
    setup.system(
        "objectives", Phase::react,
        [](World world, const Flow& flow, Write<Objective> objectives, Write<Signal> table) {
            if (flow.phase != FlowPhase::playing || flow.entered != FlowPhase::playing) {
                return;
            }
            Signals signals(table);
            objectives.each([&](std::uint32_t slot, Objective objective) {
                pursue(objective, world.entity_at(slot), signals);
                update(objectives, slot, objective);
            });
        },
        {.after = "timers"});
}

} // namespace orrery::gameplay
