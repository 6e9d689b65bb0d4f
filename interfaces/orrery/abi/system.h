/// A system: a named function that runs in a phase, over the tables it declares.
#ifndef ORRERY_ABI_SYSTEM_H
#define ORRERY_ABI_SYSTEM_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

enum {
    ORR_PHASE_STARTUP = 0, ///< Once, after the scene loads and before tick 0 is hashed.
    ORR_PHASE_INPUT,
    ORR_PHASE_LOGIC,
    ORR_PHASE_ANIMATE,
    ORR_PHASE_PHYSICS,
    ORR_PHASE_REACT,
    ORR_PHASE_OBSERVE, ///< After every tick and every jump. Writes only local tables.
    ORR_PHASE_PRESENT, ///< Once a frame. Writes only local tables.
    ORR_PHASE_COUNT
};

/// How the world came to the tick that `observe` sees.
enum {
    ORR_ARRIVAL_NEW = 0,     ///< By a step that was never taken before.
    ORR_ARRIVAL_RESIMULATED, ///< By a step that was taken before.
    ORR_ARRIVAL_JUMP         ///< By start-up, a restore or an edit.
};

typedef struct orr_tick {
    uint32_t struct_size;
    float dt;        ///< The seconds of one tick.
    uint64_t number; ///< The tick being made; in `observe` and `present`, the last one made.
    uint64_t seed;
    uint32_t arrival; ///< In `observe` only; otherwise zero.
    float fraction; ///< In `present` only: the frame's place from the tick before (0) to this (1).
    float frame_seconds; ///< In `present` only: the time since the last frame.
    uint32_t world;      ///< In `observe` and `present`: how many times another world was loaded.
} orr_tick;

enum { ORR_ACCESS_READS_ALL = 1, ORR_ACCESS_WRITES_ALL = 2 };

/// The tables that some code touches. Writing includes reading. The tables `clock`, `entity`,
/// `name` and `parent` can always be read. To spawn or despawn is to write `entity`.
typedef struct orr_access {
    const orr_table* reads;
    const orr_table* writes;
    uint32_t read_count;
    uint32_t write_count;
    uint32_t flags;
    uint32_t padding;
} orr_access;

/// Systems run one at a time. Within a phase the order follows the constraints, then the module's
/// name, then the system's.
typedef struct orr_system {
    uint32_t struct_size;
    uint32_t phase;
    orr_str name;
    orr_access access;

    /// Systems of the same phase, separated by commas, each "SYSTEM" of this module or
    /// "MODULE.SYSTEM". One of a module that is not loaded is passed over.
    orr_str before;
    orr_str after;

    /// Simulation thread. A failure abandons the tick.
    orr_status (*run)(void* user, const orr_tick* tick, orr_error* error);
    void* user;

    /// The script that it runs, for blame; empty for native code.
    orr_str source;
} orr_system;

ORR_END_C
#endif
