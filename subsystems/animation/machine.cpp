#include "machine.hpp"

#include "blends.hpp"

#include <algorithm>

namespace orrery::animation {
namespace {

constexpr Text no_text;

Text clip_of(const AnimationState& state) {
    return state.clip != no_text ? state.clip : state.name;
}

/// What one entity's transitions depend on.
struct Conditions {
    World world;
    std::vector<AnimationParameter> parameters;
    bool ended = false;

    float& parameter(Text name) {
        return parameters[index_of(parameters, name, "parameter", world)].value;
    }

    bool hold(const AnimationTransition& transition) {
        if (transition.parameter != no_text) {
            const float value = parameter(transition.parameter);
            if (value <= transition.above || value >= transition.below) {
                return false;
            }
        }
        return (transition.trigger == no_text || parameter(transition.trigger) != 0) &&
               (!transition.at_end || ended);
    }
};

std::optional<AnimationTransition> take_transition(const Tables& tables, std::uint32_t slot,
                                                   Text state) {
    Conditions conditions{tables.world, tables.parameters.read(slot),
                          tables.playbacks.at(slot)->ended};
    for (const AnimationTransition& transition : tables.transitions.read(slot)) {
        const bool leaves =
            transition.from == no_text ? transition.to != state : transition.from == state;
        if (leaves && conditions.hold(transition)) {
            if (transition.trigger != no_text) {
                conditions.parameter(transition.trigger) = 0;
                tables.parameters.write(slot, conditions.parameters);
            }
            return transition;
        }
    }
    return std::nullopt;
}

} // namespace

void run_machine(const Tables& tables, std::uint32_t slot, Animator& animator) {
    const std::vector states = tables.machines.read(slot);
    if (states.empty()) {
        return;
    }

    AnimationMachine machine = *tables.machines.at(slot);
    if (machine.state == no_text) {
        machine.state = states.front().name;
    } else if (machine.state == machine.entered) {
        const std::optional transition = take_transition(tables, slot, machine.state);
        if (!transition) {
            return;
        }
        machine.state = transition->to;
        animator.fade = transition->fade;
    }

    const AnimationState& state = states[index_of(states, machine.state, "state", tables.world)];
    animator.restart = animator.clip == clip_of(state) && (!state.loop || !animator.loop);
    animator.clip = clip_of(state);
    animator.speed = state.speed;
    animator.loop = state.loop;
    machine.entered = machine.state;
    write_row(tables.machines, slot, machine);
}

void check_machine(const Tables& tables, std::uint32_t slot, Rig& rig) {
    const std::vector states = tables.machines.read(slot);
    for (const AnimationState& state : states) {
        if (state.name == no_text) {
            throw Error("each of its states needs a name");
        }
        PlaybackTrack track{.motion = clip_of(state)};
        choose_clips(tables, slot, track);
        rig.clip(track.clip);
    }

    Conditions conditions{tables.world, tables.parameters.read(slot)};
    for (const AnimationTransition& transition : tables.transitions.read(slot)) {
        index_of(states, transition.to, "state", tables.world);
        if (transition.from != no_text) {
            index_of(states, transition.from, "state", tables.world);
        }
        for (const Text name : {transition.parameter, transition.trigger}) {
            if (name != no_text) {
                conditions.parameter(name);
            }
        }

        constexpr AnimationTransition open;
        const bool bounded = transition.above != open.above || transition.below != open.below;
        if (bounded != (transition.parameter != no_text)) {
            throw Error("its transition to \"" + std::string(tables.world.text(transition.to)) +
                        "\" must give \"parameter\" together with \"above\" or \"below\"");
        }
    }
}

} // namespace orrery::animation
