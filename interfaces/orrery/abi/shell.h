/// What a game's menus ask of the program that shows it. A host with a player offers it.
///
/// For `observe` and `present` only. Requests take effect between ticks, and the log tells of one
/// that fails then.
#ifndef ORRERY_ABI_SHELL_H
#define ORRERY_ABI_SHELL_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

#define ORR_SHELL_ID "orrery.shell/1"

typedef struct orr_shell {
    uint32_t struct_size;
    uint32_t padding;
    void* instance;

    void (*quit)(const struct orr_shell* self);

    /// A slot is a save in this user's folder for this game. Its name has letters, digits, "_" and
    /// "-" only.
    orr_status (*save)(const struct orr_shell* self, orr_str slot, orr_error* error);
    orr_status (*load)(const struct orr_shell* self, orr_str slot, orr_error* error);
    bool (*has_save)(const struct orr_shell* self, orr_str slot);

    void (*set_full_screen)(const struct orr_shell* self, bool full);
    bool (*is_full_screen)(const struct orr_shell* self);
} orr_shell;

ORR_END_C
#endif
