// The tables of the subsystem "gameplay". docs/gameplay.md says what they do. A scene that names
// one loads the subsystem. A field that holds a signal's name sends or hears nothing while it is
// empty.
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

/// On a sensor collider. Its signals carry the body that came or went.
struct Trigger {
    Text enter;
    Text leave;
    Entity target;
    bool once = false;    ///< Each of the two signals is sent only the first time.
    bool despawn = false; ///< It goes with the first body that enters.
    Padding<2> padding;

    /// The subsystem sets the rest.
    std::uint32_t inside = 0; ///< Bodies, however many colliders each has.
    std::uint32_t entries = 0;
    std::uint32_t exits = 0;
    Array<TriggerVisitor> visitors; ///< In the order in which they came.
};
ORRERY_REFLECT(Trigger, "trigger", ORR_TABLE_COMPONENT, 0, enter, leave, target, once, despawn,
               padding, inside, entries, exits, visitors);

enum class TimerState : std::uint32_t { fresh, waiting, running, done };
ORRERY_ENUM(TimerState, fresh, waiting, running, done);

struct Timer {
    double seconds = 0; ///< Rounded to whole ticks, and at least one.
    Text signal;
    Entity target;
    Tagged data;
    Text start; ///< It waits for this signal, and starts again on each.
    Text stop;
    Text text; ///< For its entity's `hud`. "{seconds}" stands for the time that is left.
    bool repeat = false;
    bool despawn = false; ///< Its entity goes when the time is up.
    Padding<2> padding;

    TimerState state = TimerState::fresh;
    std::uint64_t ticks_left = 0;
};
ORRERY_REFLECT(Timer, "timer", ORR_TABLE_COMPONENT, 0, (seconds, .min = 0, .max = 1e9), signal,
               target, data, start, stop, text, repeat, despawn, padding, state, ticks_left);

enum class ObjectiveState : std::uint32_t { waiting, active, done, failed };
ORRERY_ENUM(ObjectiveState, waiting, active, done, failed);

struct Objective {
    Text text; ///< For its entity's `hud`. "{count}" and "{goal}" stand for those fields.
    Text counts;
    Text fails_on;
    Text start;  ///< It waits for this signal.
    Text signal; ///< Sent when it is done.
    std::uint32_t goal = 1;
    bool optional = false; ///< It neither wins a level nor loses one.
    Padding<3> padding;

    ObjectiveState state = ObjectiveState::waiting;
    std::uint32_t count = 0;
};
ORRERY_REFLECT(Objective, "objective", ORR_TABLE_COMPONENT, 0, text, counts, fails_on, start,
               signal, goal, optional, padding, state, count);

enum class FlowPhase : std::uint32_t { title, playing, won, lost };
ORRERY_ENUM(FlowPhase, title, playing, won, lost);

struct FlowLevel {
    ResourceName file;
};
ORRERY_STRUCT(FlowLevel, file);

struct Flow {
    FlowPhase phase = FlowPhase::playing;
    std::uint32_t level = 0; ///< An index into `levels`.
    Owned<FlowLevel> levels;
    Text action; ///< Any player's press does what the signal "flow.next" does.

    /// The subsystem sets the rest: the phase and the level that it last entered, and on which
    /// tick.
    FlowPhase entered = FlowPhase::playing;
    std::uint32_t entered_level = 0;
    std::uint64_t since = 0;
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
    Text x; ///< The actions that walk along the world's X and Z.
    Text z;
    Text jump;
    float speed = 4;
    std::uint32_t player = 0;
};
ORRERY_REFLECT(WalkControls, "walk_controls", ORR_TABLE_COMPONENT, 0, x, z, jump,
               (speed, .min = 0, .max = 1000), (player, .max = 15));

} // namespace orrery
