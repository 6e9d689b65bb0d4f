/// Shared, counted and cached loads of files and recipes. The kernel offers it to every module.
///
/// A resource is named by its path below one of the engine's roots ("models/fox.glb"), by a
/// module's own asset ("MODULE:path"), or by a recipe ("recipe:GENERATOR?seed=7&size=64").
#ifndef ORRERY_ABI_RESOURCES_H
#define ORRERY_ABI_RESOURCES_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

#define ORR_RESOURCES_ID "orrery.resources/1"

/// One load in progress. It and the bytes it reads live until the loader returns.
typedef struct orr_load {
    uint32_t struct_size;
    uint32_t padding;
    void* instance;
    orr_str name;
    orr_bytes content; ///< The file; for a recipe, the parameters after "?".
    uint64_t seed;     ///< A recipe's `seed` parameter, else zero.

    /// Reads another file, relative to this one. It must lie inside the engine's roots.
    orr_status (*read_file)(const struct orr_load* self, orr_str path, orr_bytes* content,
                            orr_error* error);

    /// Returns zeroed memory, aligned to 16, that lives as long as the resource and so outlives the
    /// loader's module. Null if there is not enough.
    void* (*allocate)(const struct orr_load* self, uint64_t size);
} orr_load;

typedef struct orr_loader {
    uint32_t struct_size;
    uint32_t padding;
    orr_str layout; ///< The id of the struct that it makes, such as "orrery.model/1".
    orr_str source; ///< A file name ending with its dot, such as ".glb", or a generator's name.

    /// Any thread, perhaps several at once. A pure function of what `load` gives it. All that
    /// `*result` leads to must come from `load->allocate`.
    orr_status (*load)(void* user, const orr_load* load, const void** result, orr_error* error);
    void* user;
} orr_loader;

/// An acquired resource. `data` lives until `handle` is released.
typedef struct orr_resource {
    uint64_t handle;
    const void* data;
} orr_resource;

typedef struct orr_resources {
    uint32_t struct_size;
    uint32_t padding;
    void* instance;

    /// During `start`. The descriptor is copied; its `user` must live until `stop`.
    orr_status (*add_loader)(const struct orr_resources* self, const orr_loader* loader,
                             orr_error* error);

    /// Any thread and phase. Blocks until the resource is loaded, so timing cannot change a result.
    orr_status (*acquire)(const struct orr_resources* self, orr_str name, orr_str layout,
                          orr_resource* resource, orr_error* error);

    /// Any thread. A resource that nobody holds stays cached while the budget allows.
    void (*release)(const struct orr_resources* self, uint64_t handle);

    /// Any thread and phase. Starts loading in the background; `acquire` reports any failure.
    void (*prefetch)(const struct orr_resources* self, orr_str name, orr_str layout);

    /// Tells whether `acquire` would return at once. It fails during a tick, whose result must not
    /// depend on the answer.
    orr_status (*is_ready)(const struct orr_resources* self, orr_str name, orr_str layout,
                           bool* ready, orr_error* error);
} orr_resources;

ORR_END_C
#endif
