#ifndef ORRERY_TESTS_FROM_C_H
#define ORRERY_TESTS_FROM_C_H

#include <orrery/abi/embed.h>

ORR_BEGIN_C

typedef struct SeenFromC {
    uint64_t hash;
    uint64_t hash_after_restore;
    double height_in_table;
    double height_by_path;
} SeenFromC;

/// Runs a scene that has an entity "ball" for 60 ticks, twice, as a C program would.
orr_status run_from_c(orr_str scene, SeenFromC* seen, orr_error* error);

ORR_END_C
#endif
