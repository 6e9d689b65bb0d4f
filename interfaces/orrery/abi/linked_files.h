/// The layout of a resource that lists the other files that a file needs, such as a model's
/// buffers. A module offers it beside its own layout, and saves and recordings then notice when one
/// changes.
#ifndef ORRERY_ABI_LINKED_FILES_H
#define ORRERY_ABI_LINKED_FILES_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

#define ORR_LINKED_FILES_ID "orrery.linked_files/1"

typedef struct orr_linked_files {
    uint32_t struct_size;
    uint32_t count;
    const orr_str* paths; ///< From the folder of the file that links to them.
} orr_linked_files;

ORR_END_C
#endif
