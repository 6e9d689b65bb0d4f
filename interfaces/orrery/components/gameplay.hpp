// The tables of the subsystem "gameplay". docs/guides/gameplay.md says what they do. A scene that
// names one loads the subsystem. A field that holds a signal's name sends or hears nothing while it
// is empty.
#pragma once

#include <orrery/components/signal.hpp>
#include <orrery/reflect.hpp>

#include <cstdint>

namespace orrery {

struct TriggerVisitor {
    Entity collider;
    Entity body;
};
ORRERY_STRUCT(TriggerVisitor, collider, body);

/// On a sensor collider. Its signals carry the body that came or went as their `data`.
struct Trigger {
    Text enter;           ///< The signal for a body that enters.
    Text leave;           ///< The signal for one that leaves.
    Entity target;        ///< Of both signals.
    bool once = false;    ///< Each of the two signals is sent only the first time.
    bool despawn = false; ///< It goes with the first body that enters.
    Padding<2> padding;

    /// The subsystem sets it.
    std::uint32_t inside = 0;       ///< The bodies in it now, however many colliders each has.
    std::uint32_t entries = 0;      ///< How many have entered.
    std::uint32_t exits = 0;        ///< How many have left.
    Array<TriggerVisitor> visitors; ///< Those in it, in the order in which they came.
};
ORRERY_REFLECT(Trigger, "trigger", ORR_TABLE_COMPONENT, 0, enter, leave, target, once, despawn,
               padding, inside, entries, exits, visitors);

enum class TimerState : std::uint32_t { fresh, waiting, running, done };
ORRERY_ENUM(TimerState, fresh, waiting, running, done);

/// Sends a signal when its time is up. One of N ticks that starts in tick T is up in tick T + N.
struct Timer {
    double seconds = 0;   ///< Rounded to whole ticks, and at least one.
    Text signal;          ///< What it sends.
    Entity target;        ///< Of that signal.
    Tagged data;          ///< Likewise.
    Text start;           ///< It waits for this signal, and starts from the beginning on each.
    Text stop;            ///< On this signal it waits, with its time as it is.
    Text text;            ///< For its entity's `hud`. "{seconds}" stands for the time that is left.
    bool repeat = false;  ///< It starts again when the time is up.
    bool despawn = false; ///< Its entity goes when the time is up.
    Padding<2> padding;

    /// Set `waiting` to hold it, `running` to let it go on, and `fresh` to begin anew.
    TimerState state = TimerState::fresh;

    std::uint64_t ticks_left = 0; ///< It may be set.
};
ORRERY_REFLECT(Timer, "timer", ORR_TABLE_COMPONENT, 0, (seconds, .min = 0, .max = 1e9), signal,
               target, data, start, stop, text, repeat, despawn, padding, state, ticks_left);

enum class ObjectiveState : std::uint32_t { waiting, active, done, failed };
ORRERY_ENUM(ObjectiveState, waiting, active, done, failed);

/// Something that the player must do to win a level.
struct Objective {
    Text text;     ///< For its entity's `hud`. "{count}" and "{goal}" stand for those fields.
    Text counts;   ///< The signal that adds one to `count`.
    Text fails_on; ///< It fails on this signal, unless it is done by the same tick.
    Text start;    ///< It waits for this signal, and counts from the next tick.
    Text signal;   ///< Sent when it is done.
    std::uint32_t goal = 1; ///< It is done once `count` reaches this.
    bool optional = false;  ///< It neither wins a level nor loses one.
    Padding<3> padding;

    ObjectiveState state = ObjectiveState::waiting;
    std::uint32_t count = 0; ///< A script may add to it in place of sending a signal.
};
ORRERY_REFLECT(Objective, "objective", ORR_TABLE_COMPONENT, 0, text, counts, fails_on, start,
               signal, goal, optional, padding, state, count);

enum class FlowPhase : std::uint32_t { title, playing, won, lost };
ORRERY_ENUM(FlowPhase, title, playing, won, lost);

struct FlowLevel {
    ResourceName file; ///< A scene file, of which only the entities are used.
};
ORRERY_STRUCT(FlowLevel, file);

/// Leads a game from its title through its levels to a win or a loss.
struct Flow {
    FlowPhase phase = FlowPhase::playing;
    std::uint32_t level = 0; ///< An index into `levels`.
    Owned<FlowLevel> levels; ///< With none, the game is all in the main scene.
    Text action;             ///< Any player's press does what the signal "flow.next" does.

    /// The subsystem sets it.
    FlowPhase entered = FlowPhase::playing; ///< The phase that it last acted on.
    std::uint32_t entered_level = 0;        ///< The level that it last acted on.
    std::uint64_t since = 0;                ///< The tick on which the phase began.
};
ORRERY_REFLECT(Flow, "flow", ORR_TABLE_SINGLETON, 0, phase, level, levels, action, entered,
               entered_level, since);

/// Its entity is despawned when the level is left.
struct LevelMember {};
ORRERY_REFLECT(LevelMember, "level_member", ORR_TABLE_COMPONENT, 0);

/// Its entity's `hud` is hidden in the other phases.
struct ShownIn {
    Array<FlowPhase> phases;
};
ORRERY_REFLECT(ShownIn, "shown_in", ORR_TABLE_COMPONENT, 0, phases);

/// Steers its entity's `character` by a player's actions, while the phase is `playing`.
struct WalkControls {
    Text x;    ///< The action that walks along the world's X.
    Text z;    ///< Likewise for Z. Both at once are no faster than one.
    Text jump; ///< The action whose press jumps.
    float speed = 4;
    std::uint32_t player = 0; ///< Whose actions they are.
};
ORRERY_REFLECT(WalkControls, "walk_controls", ORR_TABLE_COMPONENT, 0, x, z, jump,
               (speed, .min = 0, .max = 1000), (player, .max = 15));

} // namespace orrery
