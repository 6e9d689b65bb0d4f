/// Lets a module keep a table's newest rows on a device, such as a graphics card, and leave them
/// there until someone else wants them. The engine offers this to each module that lists it.
///
/// While the device is not ahead, the table is the truth, and `changed_since` tells the module when
/// to upload it again.
#ifndef ORRERY_ABI_DEVICE_TABLES_H
#define ORRERY_ABI_DEVICE_TABLES_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

#define ORR_DEVICE_TABLES_ID "orrery.device_tables/1"

typedef struct orr_device_table {
    uint32_t struct_size;
    orr_table table;
    orr_str module; ///< The holder, whose own systems cause no write-back.

    /// Copies the device's rows to the table, in a scope that may write it and nothing else. It is
    /// called if the device is ahead, before a hash, a snapshot, a save, a query, an edit, a
    /// command, a reload, `drop_derived`, or a system of another module that declares the table.
    orr_status (*write_back)(void* user, orr_error* error);

    /// The world was restored while the device was ahead, so the device's rows are of no use.
    void (*discard)(void* user);
    void* user;
} orr_device_table;

typedef struct orr_device_tables {
    uint32_t struct_size;
    uint32_t padding;
    void* instance;

    /// During `start`. The descriptor is copied; its `user` must live until the table is released,
    /// which its module does when it stops. Fails if the table is held already.
    orr_status (*hold)(const struct orr_device_tables* self, const orr_device_table* table,
                       orr_error* error);
    void (*release)(const struct orr_device_tables* self, orr_table table);

    /// In a system of the holder. Says whether the device has rows that the table lacks. A
    /// write-back and a discard each end that.
    void (*set_ahead)(const struct orr_device_tables* self, orr_table table, bool ahead);
} orr_device_tables;

ORR_END_C
#endif
