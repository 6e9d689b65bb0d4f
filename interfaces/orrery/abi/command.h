/// A command: a named function of a module that a person or a program calls between ticks.
///
/// One that declares a write to the world is journalled, so it must be as deterministic as a
/// system, and local tables are closed to it. Any other may write local tables only, and leaves no
/// trace in a recording.
#ifndef ORRERY_ABI_COMMAND_H
#define ORRERY_ABI_COMMAND_H

#include <orrery/abi/schema.h>
#include <orrery/abi/system.h>

ORR_BEGIN_C

typedef struct orr_command {
    uint32_t struct_size;
    uint32_t padding;
    orr_str name; ///< Callers know it as "MODULE.NAME".
    orr_str help; ///< One sentence.

    /// Null for none. Each must live until `stop`, have at most ORR_MAX_ROW_SIZE bytes, and own no
    /// rows. Arguments are held to their ranges, and those left out take their defaults.
    const orr_layout* arguments;
    const orr_layout* result;

    orr_access access;

    /// Simulation thread. `tick` is the last one made, and `result` starts with its defaults. After
    /// a failure the world is put back as it was.
    orr_status (*run)(void* user, const orr_tick* tick, const void* arguments, void* result,
                      orr_error* error);
    void* user;
} orr_command;

ORR_END_C
#endif
