/// Options: choices of how a module does its work, which cannot change a result. They are set and
/// read by path as a singleton's fields are, and are never hashed, saved or journalled. The engine
/// offers this to each module that lists it.
#ifndef ORRERY_ABI_OPTIONS_H
#define ORRERY_ABI_OPTIONS_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

#define ORR_OPTIONS_ID "orrery.options/1"

typedef struct orr_option {
    uint32_t struct_size;
    uint32_t padding;
    orr_str path;    ///< "SINGLETON.NAME", where the singleton is the module's own.
    orr_str choices; ///< Names, separated by commas. The first holds until another is chosen.

    /// Between ticks, outside a scope. If it fails, the earlier choice stands.
    orr_status (*choose)(void* user, uint32_t choice, orr_error* error);
    void* user;
} orr_option;

typedef struct orr_options {
    uint32_t struct_size;
    uint32_t padding;
    void* instance;

    /// During `start`. The descriptor is copied; its `user` must live until the option is removed,
    /// which its module does when it stops. A choice that was made before a reload is made again at
    /// once. Fails if the path is taken.
    orr_status (*add)(const struct orr_options* self, const orr_option* option, orr_error* error);
    void (*remove)(const struct orr_options* self, orr_str path);
} orr_options;

ORR_END_C
#endif
