/// The pressure on each part of an avatar, for a haptic device, a log or a game's rules. List
/// TOUCH_ID in a module's `needs`. Its functions serve any phase, on the simulation thread, and the
/// caller declares no table for them.
#ifndef TOUCH_H
#define TOUCH_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

#define TOUCH_ID "example.touch/1"

typedef struct TouchReading {
    orr_entity part;
    float pascals;
    float level; ///< From 0 to 1 at the part's `full_scale`: what drives a motor.
} TouchReading;

typedef struct TouchInterface {
    uint32_t struct_size;
    uint32_t padding;
    void* instance;

    /// It is all zeros if the entity is dead or has no `touch_part`.
    TouchReading (*read_part)(const struct TouchInterface* self, orr_entity part);

    /// Writes the first `capacity` of an avatar's parts in order of slot, and returns how many it
    /// has.
    uint32_t (*read_avatar)(const struct TouchInterface* self, orr_entity avatar,
                            TouchReading* readings, uint32_t capacity);
} TouchInterface;

ORR_END_C
#endif
