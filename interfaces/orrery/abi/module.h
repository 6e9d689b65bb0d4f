/// What a module exports, and what its host gives it.
#ifndef ORRERY_ABI_MODULE_H
#define ORRERY_ABI_MODULE_H

#include <orrery/abi/command.h>
#include <orrery/abi/migration.h>
#include <orrery/abi/schema.h>
#include <orrery/abi/system.h>

ORR_BEGIN_C

#define ORR_ABI_VERSION 1

/// The one symbol that a module exports: `ORR_EXPORT const orr_module* orrery_module(void)`.
#define ORR_MODULE_ENTRY "orrery_module"

enum {
    ORR_MODULE_EXACT = 0,   ///< Keeps all that affects the future in tables.
    ORR_MODULE_INEXACT,     ///< Keeps state elsewhere, so it cannot be rewound or verified.
    ORR_MODULE_PRESENTATION ///< Writes only local tables, so loading it changes no hash.
};

enum { ORR_LOG_DEBUG = 0, ORR_LOG_INFO, ORR_LOG_WARNING, ORR_LOG_ERROR };

/// One module's link to its engine. It lives until the module's `stop` returns.
typedef struct orr_host {
    uint32_t struct_size;
    uint32_t padding;
    void* instance;

    /// Returns the function table of an interface that the module's descriptor requires or can use,
    /// or of one that the kernel offers (jobs, resources); null if there is none. The table lives
    /// until this module has stopped.
    const void* (*find_interface)(const struct orr_host* self, orr_str id);

    /// During `start`, once for each interface that the descriptor provides. `table` must live
    /// until `stop`.
    orr_status (*provide)(const struct orr_host* self, orr_str id, const void* table,
                          orr_error* error);

    /// During `start` or between ticks. The descriptor is copied; its `user` must live until
    /// `stop`.
    orr_status (*add_system)(const struct orr_host* self, const orr_system* system,
                             orr_error* error);

    /// Any thread.
    void (*log)(const struct orr_host* self, uint32_t level, orr_str message);

    /// Starts timing a named part of the running system. Zones nest; `end_zone` ends the newest.
    void (*begin_zone)(const struct orr_host* self, orr_str name);
    void (*end_zone)(const struct orr_host* self);

    /// During `start` or between ticks. The descriptor is copied; its `user` must live until
    /// `stop`.
    orr_status (*add_command)(const struct orr_host* self, const orr_command* command,
                              orr_error* error);

    /// Just before a system fails. Adds to the fault's report what the system was at: an entity, a
    /// script's file, and details too long for a cause, such as a traceback. Each may be empty.
    void (*blame)(const struct orr_host* self, orr_entity entity, orr_str source, orr_str details);

    /// That of the module's descriptor.
    const void* user;
} orr_host;

typedef struct orr_names {
    const orr_str* names;
    uint64_t count;
} orr_names;

/// Describes a module without starting it. It lives as long as the library is loaded.
typedef struct orr_module {
    uint32_t struct_size;
    uint32_t abi_version;
    orr_str name;
    orr_str version;
    uint32_t behaviour; ///< Raised whenever the module's results change.
    uint32_t kind;

    /// The tables to register before `start`.
    const orr_schema* const* tables;
    uint64_t table_count;

    /// Interface ids, such as "orrery.state/1". Providers of the last two kinds start first.
    orr_names provides;
    orr_names needs;
    orr_names can_use;

    /// The file name endings, such as ".glb", for which `start` adds a resource loader.
    orr_names file_types;

    /// Makes one instance. Many engines may each start the module, so it keeps nothing in globals.
    /// After a failure `stop` is not called.
    orr_status (*start)(const orr_host* host, void** instance, orr_error* error);
    void (*stop)(void* instance);

    /// Between ticks; may be null. Forgets all that can be rebuilt from tables. No later hash may
    /// depend on whether this was called.
    void (*drop_derived)(void* instance);

    /// While a stored world loads, or after a reload; may be null. It may store and read blobs, and
    /// touch no table.
    orr_status (*migrate)(void* instance, const orr_migration* migration, orr_error* error);

    /// The files and recipes that its code names, from any root. The modules that they need start
    /// with it, recordings hash them, and they are packed. A name that is no file is passed over.
    orr_names linked_files;

    /// Null unless it makes modules of files.
    const struct orr_module_maker* maker;

    /// For `start`, which finds it in its host.
    const void* user;
} orr_module;

/// Makes a module of a file that is no library, such as a script. Its own module need not have
/// started, and starts along with each that it has made.
typedef struct orr_module_maker {
    uint32_t struct_size;
    uint32_t padding;
    orr_str file_type; ///< A file name ending with its dot.

    /// Any thread. Reads `file`, and perhaps others below `folder`, which it then lists among the
    /// linked files. Both are paths. The module is named as the file is, less its ending, and lives
    /// until `discard`.
    orr_status (*make)(orr_str file, orr_str folder, const orr_module** module, orr_error* error);
    void (*discard)(const orr_module* module);
} orr_module_maker;

ORR_END_C
#endif
