/// The functions of liborrery: an engine inside a program that has its own loop, window and
/// renderer.
///
/// An engine belongs to one thread at a time, which is its simulation thread. Engines share
/// nothing, so each may run on a thread of its own. No function here may be called from a system,
/// a command or the log's callback.
///
/// Each call that can fail runs in the default floating-point mode and the "C" locale, and puts the
/// caller's back. So a program that rounds otherwise, flushes to zero or writes a decimal comma
/// gets the same hashes. Its `error` may be null.
#ifndef ORRERY_ABI_EMBED_H
#define ORRERY_ABI_EMBED_H

#include <orrery/abi/module.h>
#include <orrery/abi/net.h>
#include <orrery/abi/state_control.h>

ORR_BEGIN_C

typedef struct orr_engine orr_engine;

/// A function table that the program offers to modules, as the provider of an interface would.
typedef struct orr_offer {
    orr_str id;
    const void* table;
} orr_offer;

/// Zero is the default of every member but the first. Paths are from the working directory.
typedef struct orr_engine_options {
    uint32_t struct_size;
    uint32_t threads; ///< Zero means one for each core. It never changes a result.

    /// A scene file, a save, a recording, or the name of a built-in scene.
    orr_str scene;

    /// TOML to use instead of a file. `scene` may then name it in messages, and the files that it
    /// mentions are from the folder of that name. With neither, the world is empty.
    orr_str scene_text;

    /// In place of the scene's, if not null. A save and a recording have their seed already.
    const uint64_t* seed;

    orr_names plugins; ///< Each a module's name, or the path of its library.
    orr_names uses;    ///< Each "ROLE=MODULE", to swap a subsystem, or "ROLE=none".
    orr_names sets;    ///< Each "PATH=VALUE", set before the startup systems run.
    orr_names assets;  ///< Folders that resources may come from, beside the scene's own.
    orr_names roles;   ///< The presentation subsystems to start: "audio", "renderer".

    /// Modules that are part of the program. They must outlive the engine.
    const orr_module* const* modules;
    uint64_t module_count;

    /// The tables must outlive the engine.
    const orr_offer* offers;
    uint64_t offer_count;

    /// Any thread, one message at a time, until the engine is destroyed. `level` is an ORR_LOG
    /// constant, and `module` is empty for the engine itself. With null, all but debug messages go
    /// to standard error.
    void (*log)(void* user, uint32_t level, orr_str module, orr_str message);
    void* log_user;
} orr_engine_options;

/// One frame of the program's loop.
typedef struct orr_advance {
    uint32_t struct_size;
    uint32_t padding;

    /// The wall time since the last frame. More than a quarter of a second counts as a quarter, so
    /// that a program which cannot keep up slows down.
    double seconds;

    /// May be null. Called after each tick, when its events can be read; it may call any function
    /// here but `orr_engine_destroy`. A failure ends the frame, and drops the ticks still due.
    orr_status (*after_tick)(void* user, orr_error* error);
    void* user;
} orr_advance;

typedef struct orr_progress {
    uint32_t ticks; ///< How many were made.
    float fraction; ///< Where to draw, from the tick before (0) to the last (1).
} orr_progress;

/// Zero is the default of every member but the first two.
typedef struct orr_match_options {
    uint32_t struct_size;
    uint32_t players; ///< For a host: the seats, 2 by default and 4 at most.
    orr_str address;  ///< "HOST:PORT", unless a plugin is the transport.

    /// For a host, in ticks: until input takes effect, 2 if null; and the most to predict.
    const uint32_t* input_delay;
    uint32_t rollback_window;

    uint32_t spectates; ///< For a guest: not zero to watch even if a seat is free.
    uint64_t last_tick; ///< The match ends once this tick is confirmed.
    double timeout_seconds;
    orr_str sim;           ///< As in "delay=100ms,jitter=20ms,loss=10%".
    orr_str report_folder; ///< Where a host writes a mismatch report.
} orr_match_options;

/// Any thread. The library's version, such as "0.1.0". It lives as long as the process.
ORR_EXPORT orr_str orr_version(void);

/// Starts the modules, builds the scene and runs its startup systems, which makes tick 0; or loads
/// a stored world at its own tick. Our modules and built-in scenes are found beside the library.
ORR_EXPORT orr_status orr_engine_create(const orr_engine_options* options, orr_engine** engine,
                                        orr_error* error);

/// Ends the recording, releases the snapshots and stops the modules. Null is passed over.
ORR_EXPORT void orr_engine_destroy(orr_engine* engine);

/// The function table of an interface, such as ORR_PHYSICS_ID; null if nothing provides it. It
/// lives as long as the engine. Resources are for modules alone. Through ORR_STATE_ID every table
/// can be read in place and none written; a pointer to rows lives until the next call here that
/// steps, presents, edits, restores or loads.
ORR_EXPORT const void* orr_engine_find(const orr_engine* engine, orr_str id);

ORR_EXPORT uint64_t orr_engine_tick(const orr_engine* engine);
ORR_EXPORT uint64_t orr_engine_hash(const orr_engine* engine);

/// Makes that many ticks. If a system fails, the error names it and the world is left half way
/// through a tick: it can be read, but only `orr_engine_restore` lets it go on.
ORR_EXPORT orr_status orr_engine_step(orr_engine* engine, uint64_t ticks, orr_error* error);

/// Makes the ticks that fall due in a frame. They do not depend on how time is cut into frames. It
/// fails as `orr_engine_step` does. `progress` may be null.
ORR_EXPORT orr_status orr_engine_advance(orr_engine* engine, const orr_advance* frame,
                                         orr_progress* progress, orr_error* error);

/// Runs the systems of the present phase, once a frame. Only presentation modules need it.
ORR_EXPORT orr_status orr_engine_present(orr_engine* engine, float fraction, float frame_seconds,
                                         orr_error* error);

/// Gives one of the scene's actions a value, from the next tick until it is set again. It is an
/// edit: it enters the journal, and drops the future that a restore left there.
ORR_EXPORT orr_status orr_engine_set_action(orr_engine* engine, orr_str action, uint32_t player,
                                            float value, orr_error* error);

/// Reports a raw control, as `orr_input.feed` describes. The scene's bindings turn it into actions
/// on the next tick, and one that is not bound does nothing.
ORR_EXPORT orr_status orr_engine_feed(orr_engine* engine, orr_str control, uint32_t device,
                                      float value, orr_error* error);

/// The value at a path such as "ball/transform.position", as JSON with a zero byte after it. It
/// lives until the next `orr_engine_get`, `orr_engine_call` or `orr_engine_save_bytes`.
ORR_EXPORT orr_status orr_engine_get(orr_engine* engine, orr_str path, orr_str* json,
                                     orr_error* error);

/// The same for a number, or for a boolean as 0 or 1.
ORR_EXPORT orr_status orr_engine_get_number(orr_engine* engine, orr_str path, double* number,
                                            orr_error* error);

/// An edit: "PATH=VALUE", where VALUE is TOML or else a bare string.
ORR_EXPORT orr_status orr_engine_set(orr_engine* engine, orr_str assignment, orr_error* error);

/// An edit. Each of `components` is "PATH=VALUE" with no entity in its path, such as
/// "collider.radius=2" or "name=ball". `entity` may be null.
ORR_EXPORT orr_status orr_engine_spawn(orr_engine* engine, orr_names components, orr_entity* entity,
                                       orr_error* error);

/// An edit. `entity` is a name, or an id such as "12v3".
ORR_EXPORT orr_status orr_engine_despawn(orr_engine* engine, orr_str entity, orr_error* error);

/// Calls a plugin's command, "MODULE.COMMAND"; one that writes is an edit. `arguments` is a JSON
/// object, or empty. `result` may be null, and lives as that of `orr_engine_get` does.
ORR_EXPORT orr_status orr_engine_call(orr_engine* engine, orr_str command, orr_str arguments,
                                      orr_str* result, orr_error* error);

/// Keeps the present moment, at the cost of what changes later. It fails if a module is inexact.
/// The number is for the two functions below, and not for `orr_state_control`.
ORR_EXPORT orr_status orr_engine_snapshot(orr_engine* engine, orr_snapshot* snapshot,
                                          orr_error* error);

/// Goes to a snapshot, which stays valid. Steps then replay the input and edits that followed it,
/// and ignore raw controls, until they catch up or that future is dropped. A snapshot from a future
/// that was dropped, or from before a load, has nothing to replay.
ORR_EXPORT orr_status orr_engine_restore(orr_engine* engine, orr_snapshot snapshot,
                                         orr_error* error);

/// An unknown snapshot is passed over.
ORR_EXPORT void orr_engine_release(orr_engine* engine, orr_snapshot snapshot);

/// Forgets what a restore left to replay, so that the next step hears raw controls again.
ORR_EXPORT orr_status orr_engine_drop_future(orr_engine* engine, orr_error* error);

/// Writes the world to a save. A failure leaves an earlier file of that name whole.
ORR_EXPORT orr_status orr_engine_save(orr_engine* engine, orr_str file, orr_error* error);

/// The same in memory. The bytes live as the result of `orr_engine_get` does.
ORR_EXPORT orr_status orr_engine_save_bytes(orr_engine* engine, orr_bytes* save, orr_error* error);

/// These put a save's world in place of this one. They load no module and add no asset folder.
ORR_EXPORT orr_status orr_engine_load(orr_engine* engine, orr_str file, orr_error* error);
ORR_EXPORT orr_status orr_engine_load_bytes(orr_engine* engine, orr_bytes save, orr_error* error);

/// Writes the run from now on to a recording, as it goes. A load ends the recording with a warning,
/// and so does a restore to a moment that the recording does not hold.
ORR_EXPORT orr_status orr_engine_record(orr_engine* engine, orr_str file, orr_error* error);

/// Ends the recording, if there is one. It fails if any of it could not be written.
ORR_EXPORT orr_status orr_engine_end_recording(orr_engine* engine, orr_error* error);

/// These start a match, which `orr_engine_advance` then plays: call it on every frame. Until the
/// match ends, steps, edits, snapshots, restores and loads are refused, actions and raw controls
/// are the local player's, and saves and recordings have confirmed ticks only. A guest's recording
/// starts again with the host's world.
ORR_EXPORT orr_status orr_engine_host(orr_engine* engine, const orr_match_options* options,
                                      orr_error* error);
ORR_EXPORT orr_status orr_engine_join(orr_engine* engine, const orr_match_options* options,
                                      orr_error* error);

/// Ends the match, if there is one. The world goes on offline from its last confirmed tick.
ORR_EXPORT orr_status orr_engine_leave(orr_engine* engine, orr_error* error);

/// Its strings live until the next call that can fail.
ORR_EXPORT orr_net_status orr_engine_net_status(const orr_engine* engine);

ORR_END_C
#endif
