/// Carries a stored row over to today's layout.
///
/// Fields are matched by name, or by a former name, and a new field takes its default. A module's
/// `migrate` is called only for the rows of its tables that have a field left over: one that was
/// dropped or changed its type, or any field if the whole table is gone. It must take each of
/// those, so that nothing is lost unnoticed.
#ifndef ORRERY_ABI_MIGRATION_H
#define ORRERY_ABI_MIGRATION_H

#include <orrery/abi/schema.h>

ORR_BEGIN_C

/// One row. It and all that it leads to live until `migrate` returns.
typedef struct orr_migration {
    uint32_t struct_size;
    uint32_t row_number;
    void* instance;
    orr_str table;

    /// Today's row, with the matched fields filled in. Null if the table is gone.
    void* row;

    /// Returns the stored bytes of a field that is left over, such as "mass" or "shape.radius", and
    /// its description. Null if no such field is left over.
    const void* (*take)(const struct orr_migration* self, orr_str field,
                        const orr_field** description);
} orr_migration;

ORR_END_C
#endif
