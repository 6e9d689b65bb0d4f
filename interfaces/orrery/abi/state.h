/// The world's tables, as systems see them.
///
/// A pointer to rows lives until the running system ends; outside a system, until the next one
/// begins or the world is restored. While it lives it shows the current values, whether or not the
/// rows were opened for writing since, and whether or not a snapshot shares them.
///
/// Touching a table that the system did not declare fails the system. A call that cannot fail may
/// then find nothing.
///
/// Functions marked "any thread" may be called inside a parallel loop. Those marked "at the
/// barrier" take effect when the system ends, in the order in which one thread would have called
/// them. <orrery/abi/state_control.h> ends with the finer rules that a provider must keep.
#ifndef ORRERY_ABI_STATE_H
#define ORRERY_ABI_STATE_H

#include <orrery/abi/components.h>
#include <orrery/abi/schema.h>
#include <orrery/abi/system.h>

ORR_BEGIN_C

#define ORR_STATE_ID "orrery.state/1"

/// Rows are numbered below this, and so are entity slots.
#define ORR_MAX_ROWS 0x40000000U

enum { ORR_BLOCK_ROWS = 64, ORR_MAX_TERMS = 8, ORR_MAX_VIEW_BLOCKS = 16 };

enum {
    ORR_TERM_READ = 0,
    ORR_TERM_WRITE,  ///< Opens the matching rows for writing.
    ORR_TERM_WITHOUT ///< Matches where the table has no row.
};

typedef struct orr_term {
    orr_table table;
    uint32_t mode;
} orr_term;

/// A loop over the row numbers from `next` up to `end` that match all terms. The first term must
/// not be ORR_TERM_WITHOUT.
typedef struct orr_query {
    orr_term terms[ORR_MAX_TERMS];
    uint32_t term_count;
    uint32_t next;
    uint32_t end;
} orr_query;

/// Whole blocks of 64 rows. Row `first + i` matches if bit `i % 64` of `mask[i / 64]` is set, and
/// is then element `i` of each term's `rows`. Only matching rows may be touched. How a loop is cut
/// into views is not specified, and must not affect a result.
typedef struct orr_view {
    uint32_t first;
    uint32_t count;
    uint64_t mask[ORR_MAX_VIEW_BLOCKS];
    void* rows[ORR_MAX_TERMS];
} orr_view;

typedef struct orr_state {
    uint32_t struct_size;
    uint32_t padding;
    void* instance;

    /// During `start` or between ticks. Copies the schema. Adding a table that exists returns it if
    /// the layouts agree, and fails otherwise.
    orr_status (*add_table)(const struct orr_state* self, const orr_schema* schema,
                            orr_table* table, orr_error* error);

    /// Any thread. Zero if there is no such table.
    orr_table (*find_table)(const struct orr_state* self, orr_str name);

    /// Any thread. Tables are numbered from 1 to this.
    uint32_t (*table_count)(const struct orr_state* self);

    /// Any thread. The schema lives as long as the state subsystem. Null for an unknown table.
    const orr_schema* (*schema)(const struct orr_state* self, orr_table table);

    /// Any thread. The number of rows that are present.
    uint32_t (*row_count)(const struct orr_state* self, orr_table table);

    /// Fills `view` with the next rows that match, in ascending order, and advances `query`.
    /// Returns false at the end. Any thread if no term writes.
    bool (*next_view)(const struct orr_state* self, orr_query* query, orr_view* view);

    /// Any thread. Null if the row is absent.
    const void* (*read_row)(const struct orr_state* self, orr_table table, uint32_t row);

    /// Opens one row for writing. Null if it is absent. Events and guarded rows cannot be opened.
    void* (*write_row)(const struct orr_state* self, orr_table table, uint32_t row);

    /// Any thread. Copies the listed rows to `out`, one after another; absent ones as zeros.
    void (*gather)(const struct orr_state* self, orr_table table, const uint32_t* rows,
                   uint32_t count, void* out);

    /// Overwrites the listed rows from `values`. Absent rows stay absent, and a row that already
    /// holds its value is not opened for writing.
    void (*scatter)(const struct orr_state* self, orr_table table, const uint32_t* rows,
                    uint32_t count, const void* values);

    /// Makes a run of an ORR_TABLE_ROWS table present, at once, with `values` (null: the defaults).
    /// Not during a loop over that table.
    orr_status (*put_rows)(const struct orr_state* self, orr_table table, orr_run run,
                           const void* values, orr_error* error);

    /// Makes a run of an ORR_TABLE_ROWS table absent, at once. Not during a loop over that table.
    orr_status (*erase_rows)(const struct orr_state* self, orr_table table, orr_run run,
                             orr_error* error);

    /// The lowest row from which `count` rows in a row are absent.
    uint32_t (*find_gap)(const struct orr_state* self, orr_table table, uint32_t count);

    /// Resizes, at once, the run in the owned field at `offset` of a row. New rows take their
    /// defaults. A run that cannot grow in place moves to the lowest gap that fits it once its own
    /// rows are free. Runs are freed with their row, and never written in any other way.
    orr_status (*resize_owned)(const struct orr_state* self, orr_table table, uint32_t row,
                               uint32_t offset, uint32_t count, orr_error* error);

    /// Makes `count` entities at once, in the lowest gap of slots that fits them all. A slot's
    /// generation starts at 1 and goes up by one with each despawn.
    orr_status (*spawn)(const struct orr_state* self, uint32_t count, orr_entity* entities,
                        orr_error* error);

    /// Any thread; at the barrier. Removes the entity and its rows, then likewise its children in
    /// order of slot, each with its descendants before the next. A dead entity is passed over.
    void (*despawn)(const struct orr_state* self, orr_entity entity);

    /// Any thread; at the barrier. Gives each living entity a row, or replaces the one it has. The
    /// values lie `stride` bytes apart; with a stride of zero all get the same, and with null the
    /// defaults. Owned fields keep their runs, or start empty. A parent that is no entity detaches
    /// `parent`, a dead one despawns the child, and a cycle of parents fails the system.
    void (*attach)(const struct orr_state* self, orr_table table, const orr_entity* entities,
                   uint32_t count, const void* values, uint32_t stride);

    /// Any thread; at the barrier.
    void (*detach)(const struct orr_state* self, orr_table table, orr_entity entity);

    /// Any thread; at the barrier. The events are rows of their table from then until this system
    /// has run in the next tick, so every system sees each once.
    void (*emit)(const struct orr_state* self, orr_table table, const void* events, uint32_t count);

    /// During `start`. Returns the event table "TABLE.changes", which from now on gets an
    /// orr_change whenever an entity gains the component or loses it, as by a despawn; a replaced
    /// row is no change. It is part of the world, so a presentation module must not ask for one.
    orr_status (*watch)(const struct orr_state* self, orr_table component, orr_table* changes,
                        orr_error* error);

    /// Any thread.
    bool (*is_alive)(const struct orr_state* self, orr_entity entity);

    /// Any thread. The occupant of a slot, or no entity.
    orr_entity (*entity_at)(const struct orr_state* self, uint32_t slot);

    /// The entity of that name in the lowest slot, or no entity.
    orr_entity (*find_entity)(const struct orr_state* self, orr_str name);

    /// Writes the first `capacity` children in order of slot, and returns how many there are.
    uint32_t (*children)(const struct orr_state* self, orr_entity parent, orr_entity* children,
                         uint32_t capacity);

    /// Any thread; reads `transform`. Composes the entity's transform with its ancestors', where a
    /// missing one is the identity. Scales multiply axis by axis, so there is no shear.
    void (*world_transform)(const struct orr_state* self, orr_entity entity, orr_transform* out);

    /// Any thread. Stores the bytes and names them. A blob lives while a row of the world or of a
    /// snapshot names it, and at least until the tick ends.
    orr_blob (*store_blob)(const struct orr_state* self, orr_bytes content);

    /// Any thread. The bytes are aligned to 8 and live as long as the blob; empty if it is unknown.
    orr_bytes (*read_blob)(const struct orr_state* self, orr_blob blob);

    /// Any thread. For `changed_since`; 0 is the oldest. New with each system, barrier and restore.
    uint64_t (*change_cursor)(const struct orr_state* self);

    /// Finds the first run of blocks, from row `from` on, that was written, added, removed or
    /// restored since `cursor` was taken. It may list more, and what it lists differs between runs
    /// that hash the same: use it to refresh derived data, never to decide.
    bool (*changed_since)(const struct orr_state* self, orr_table table, uint64_t cursor,
                          uint32_t from, orr_run* changed);

    /// Puts `access` in place of the running system's until `pop_access`. The provider of an
    /// interface uses it so that a call runs under its own declarations. The phase's limits stay.
    void (*push_access)(const struct orr_state* self, const orr_access* access);
    void (*pop_access)(const struct orr_state* self);

    /// Not during a loop. Attaches and detaches now what waits for the barrier, in the same order.
    /// Despawns and events go on waiting. Every pointer to rows ends.
    void (*settle)(const struct orr_state* self);
} orr_state;

ORR_END_C
#endif
