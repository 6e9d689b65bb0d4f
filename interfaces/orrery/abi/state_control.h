/// The engine's side of the state subsystem: barriers, snapshots and hashes.
///
/// The hash is part of this interface, so that every state subsystem gives the same one. With sums
/// that wrap at 64 bits, and all numbers little-endian:
///
///     world = sum of block, over the blocks that hold a row, of all tables that are not local
///     block = XXH3(mask, XXH3(rows); seed = XXH3(table's name) + block's number)
///
/// `mask` is the block's 64 presence bits and `rows` its 64 rows, with absent ones as zeros.
#ifndef ORRERY_ABI_STATE_CONTROL_H
#define ORRERY_ABI_STATE_CONTROL_H

#include <orrery/abi/state.h>

ORR_BEGIN_C

#define ORR_STATE_CONTROL_ID "orrery.state_control/1"

enum {
    ORR_SCOPE_TICK = 0,     ///< May write the world; local tables are closed.
    ORR_SCOPE_PRESENTATION, ///< May write local tables only.
    ORR_SCOPE_EDIT,         ///< May write both.
    ORR_SCOPE_LOAD ///< `put_rows` and `erase_rows` take any table, as it is. See `validate`.
};

/// One stretch of code between barriers. Outside a scope everything can be read and nothing
/// written.
typedef struct orr_scope {
    uint32_t struct_size;
    uint32_t kind;
    /// Names a system of the tick, the same in every process; its events end when it next commits.
    /// Zero for all else: those events end with the next tick.
    uint64_t author;
    orr_access access;
} orr_scope;

enum {
    /// A barrier fails if a row that the scope wrote holds a NaN or an infinity.
    ORR_CHECK_FINITE = 1,
    /// A barrier moves the rows that were opened and poisons their old place, fails if earlier
    /// poison was overwritten, and compares the cached hashes with a full rehash. It is slow. A
    /// provider that shares no rows with snapshots and caches no hashes may ignore it.
    ORR_CHECK_POINTERS = 2
};

enum {
    ORR_VIOLATION_NONE = 0,
    ORR_VIOLATION_ACCESS,     ///< An undeclared table, or one that the phase forbids.
    ORR_VIOLATION_NOT_FINITE, ///< A NaN or an infinity.
    ORR_VIOLATION_POINTER,    ///< A write through a pointer that was stale or read-only.
    ORR_VIOLATION_STRUCTURE   ///< A change that the world cannot take, such as a cycle of parents.
};

#define ORR_UNKNOWN 0xffffffffU

/// Where a scope broke a rule. `row` and `offset` may be ORR_UNKNOWN.
typedef struct orr_violation {
    uint32_t kind;
    orr_table table;
    uint32_t row;
    uint32_t offset;
} orr_violation;

typedef struct orr_state_statistics {
    uint32_t struct_size;
    uint32_t snapshots;
    uint64_t bytes;         ///< In pages, directories and blobs, of the world and its snapshots.
    uint64_t pages;         ///< Of the world and its snapshots.
    uint64_t blobs;         ///< Stored now.
    uint64_t pages_copied;  ///< Ever.
    uint64_t blocks_hashed; ///< Ever.
} orr_state_statistics;

/// A saved moment of one engine; zero is none.
typedef uint64_t orr_snapshot;

/// All of these are for the simulation thread, and all but `commit` and `abandon` outside a scope.
typedef struct orr_state_control {
    uint32_t struct_size;
    uint32_t padding;
    void* instance;

    void (*begin)(const struct orr_state_control* self, const orr_scope* scope);

    /// The barrier. Applies what waited for it, and fails if the scope broke a rule; the world is
    /// then half changed, and only a restore makes it whole. Either way the scope is over.
    orr_status (*commit)(const struct orr_state_control* self, orr_violation* violation,
                         orr_error* error);

    /// Ends the scope and drops what waited for the barrier. Returns ORR_FAILED, as `commit` would,
    /// if the scope broke a rule, which is then the likely reason that its code gave up.
    orr_status (*abandon)(const struct orr_state_control* self, orr_violation* violation,
                          orr_error* error);

    /// Adds one to the `clock` table's tick, before the first system of a tick.
    void (*begin_tick)(const struct orr_state_control* self);

    /// After the last system of a tick. Ends the events that were not emitted during it.
    void (*end_tick)(const struct orr_state_control* self);

    /// Holds every table that is not local. Ours shares pages, and costs only what changes later.
    orr_snapshot (*snapshot)(const struct orr_state_control* self);

    /// The snapshot stays valid. A table added since returns to how it began. A local component
    /// keeps its row only if the same entity is alive on both sides.
    orr_status (*restore)(const struct orr_state_control* self, orr_snapshot snapshot,
                          orr_error* error);

    void (*release)(const struct orr_state_control* self, orr_snapshot snapshot);

    /// Renews the hashes of the blocks written since the last call, and returns the world's.
    uint64_t (*hash)(const struct orr_state_control* self);

    /// The part of the hash that comes from a run of a table's blocks.
    uint64_t (*hash_blocks)(const struct orr_state_control* self, orr_table table, orr_run blocks);

    /// Checks every invariant that rows put in an ORR_SCOPE_LOAD could break.
    orr_status (*validate)(const struct orr_state_control* self, orr_error* error);

    /// Chooses the ORR_CHECK flags. None of them changes a hash.
    void (*set_checks)(const struct orr_state_control* self, uint32_t checks);

    void (*statistics)(const struct orr_state_control* self, orr_state_statistics* out);

    /// Takes a table out of the world, so that another layout can have its name, or puts it back,
    /// which fails if the name has been taken. A retired table has the flag ORR_TABLE_RETIRED. It
    /// keeps its number, its rows and its part in snapshots, and can be read, and erased in an
    /// ORR_SCOPE_LOAD. It is not found by name, hashed or validated, its events never end, it hears
    /// of no changes, and a restore of a snapshot from before it was added leaves it empty. The
    /// tables of a component's owned fields and of its changes each take a call of their own.
    orr_status (*retire)(const struct orr_state_control* self, orr_table table, bool retired,
                         orr_error* error);
} orr_state_control;

ORR_END_C

/// A provider keeps these rules too, as hashes depend on them. `orrery check-plugin` tests them.
///
/// - Tables. It starts with those of <orrery/standard_tables.hpp>, which cannot be retired. A
///   singleton starts with its defaults. Two layouts agree if their fields have the same names,
///   types, storage and sizes. A tag's 64 rows are no bytes.
/// - Slots. `entity` has a row for each slot in use, and `free_slot` one for each that was: it
///   holds the next generation, which is 1 again after the highest. A gap may run past the last
///   slot.
/// - Owned runs. The table is named by the path of field names, "TABLE.STRUCT.FIELD", has its
///   owner's flags, and is declared with its owner. An empty run is {0, 0}, and grows into the
///   lowest gap. A run shrinks in place. `put_rows` and `scatter` keep runs as `attach` does.
/// - Events. A barrier first ends the batches of its author, unless that is zero. Then each table
///   that got events, in ascending XXH3 of its name, has them appended, and `event_batch` gets a
///   row with the author and the clock's tick. The changes of a watched component are events of the
///   scope that made them. `end_tick` ends every batch of another tick. When a batch ends, the
///   later rows of both tables move down to close the gap.
/// - `world_transform` starts from the nearest transform and applies `orrery::compose` with each
///   ancestor's in turn, upwards. It skips the missing ones, and a dead entity has the identity.
/// - `validate` refuses a slot that is not exactly one of in use and free, up to the highest; a
///   generation of zero; a component without an entity; a dead parent or a cycle; a singleton
///   without row 0 alone; owned rows that the runs do not cover once each; events that their
///   batches do not count; a boolean, enum or tag out of range; an unknown blob; a tagged table
///   that is not in the format, or not finite; and a tick rate of zero.
/// - `settle` leaves the child of a dead parent to be despawned at the barrier, so no entity dies
///   during a scope. A watched component's changes are events, and wait with the others.
#endif
