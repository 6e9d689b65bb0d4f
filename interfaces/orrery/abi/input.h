/// Named actions, and the mapping from devices to them.
///
/// Systems only call `read`. The rest is the way in: a host reports its devices with `feed`, the
/// engine `poll`s for the changes of one tick, writes them in the journal, and `apply`s them.
#ifndef ORRERY_ABI_INPUT_H
#define ORRERY_ABI_INPUT_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

#define ORR_INPUT_ID "orrery.input/1"

enum { ORR_MAX_PLAYERS = 16 };

/// An action is down while its value is at least this far from zero.
#define ORR_ACTION_THRESHOLD 0.5F

typedef struct orr_action {
    float value;
    float previous; ///< Its value in the tick before.
} orr_action;

typedef struct orr_action_change {
    orr_str action;
    uint32_t player;
    float value;
} orr_action_change;

typedef struct orr_input {
    uint32_t struct_size;
    uint32_t padding;
    void* instance;

    /// Any phase after `input`. An action that nobody has set is zero.
    orr_action (*read)(const struct orr_input* self, orr_str action, uint32_t player);

    /// Between ticks. Adds a binding such as "key:space" or "-pad:left_y,dead_zone=0.3" to an
    /// action.
    orr_status (*bind)(const struct orr_input* self, orr_str action, orr_str binding,
                       orr_error* error);

    /// Between ticks. Reports a control such as "key:a", "mouse:left" or "pad:left_x": 0 or 1 for a
    /// button, -1 to 1 for an axis, and the distance moved for "mouse:x", "mouse:y" and
    /// "mouse:wheel". `device` counts gamepads from 0, and is 0 otherwise.
    void (*feed)(const struct orr_input* self, orr_str control, uint32_t device, float value);

    /// Between ticks. Lets go of every control, as when the window loses focus.
    void (*release_all)(const struct orr_input* self);

    /// Once before each tick. Returns the changes for that tick, which live until the next call. An
    /// action goes down or up at most once a tick; further edges wait for later ticks.
    uint32_t (*poll)(const struct orr_input* self, const orr_action_change** changes);

    /// In an edit scope. Sets the value that the action has from the next tick on.
    orr_status (*apply)(const struct orr_input* self, const orr_action_change* change,
                        orr_error* error);
} orr_input;

ORR_END_C
#endif
