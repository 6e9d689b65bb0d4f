/// How a table describes its rows. Hashing, scene files, paths and the inspector need nothing else.
#ifndef ORRERY_ABI_SCHEMA_H
#define ORRERY_ABI_SCHEMA_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

/// The type of a field's elements.
enum {
    ORR_TYPE_PADDING = 0, ///< One byte that is always zero and never shown.
    ORR_TYPE_BOOL,        ///< One byte, 0 or 1.
    ORR_TYPE_I8,
    ORR_TYPE_U8,
    ORR_TYPE_I16,
    ORR_TYPE_U16,
    ORR_TYPE_I32,
    ORR_TYPE_U32,
    ORR_TYPE_I64,
    ORR_TYPE_U64,
    ORR_TYPE_F32,
    ORR_TYPE_F64,
    ORR_TYPE_VEC2,     ///< Two floats.
    ORR_TYPE_VEC3,     ///< Three floats.
    ORR_TYPE_DVEC3,    ///< Three doubles.
    ORR_TYPE_QUAT,     ///< A unit quaternion: floats x, y, z, w.
    ORR_TYPE_COLOR,    ///< Floats r, g, b (linear) and a.
    ORR_TYPE_ENUM,     ///< A uint32_t that counts through the field's `enumerators`.
    ORR_TYPE_ENTITY,   ///< An orr_entity.
    ORR_TYPE_TEXT,     ///< An orr_blob of UTF-8.
    ORR_TYPE_RESOURCE, ///< An orr_blob that holds a resource's root-relative name or its recipe.
    ORR_TYPE_TAGGED,   ///< An orr_tagged.
    ORR_TYPE_STRUCT    ///< The field's `nested` layout.
};

/// Where a field keeps its elements.
enum {
    ORR_STORAGE_SINGLE = 0, ///< One, in the row.
    ORR_STORAGE_FIXED,      ///< `count` of them, in the row.
    ORR_STORAGE_BLOB,       ///< Any number, in an orr_blob. They cannot name blobs themselves.
    ORR_STORAGE_OWNED       ///< An orr_run of structs in the table "TABLE.FIELD".
};

/// Which of a field's bounds apply. Scenes and edits are held to them; systems are trusted.
enum { ORR_RANGE_MIN = 1, ORR_RANGE_MAX = 2, ORR_RANGE_ABOVE_MIN = 4 };

enum {
    ORR_TAG_NIL = 0,
    ORR_TAG_BOOL,
    ORR_TAG_INTEGER,
    ORR_TAG_NUMBER,
    ORR_TAG_TEXT,
    ORR_TAG_ENTITY,
    ORR_TAG_VECTOR,
    ORR_TAG_ROTATION,
    ORR_TAG_TABLE
};

/// How deep the tables of a tagged value may nest.
enum { ORR_MAX_TABLE_DEPTH = 32 };

/// A value whose type is chosen at run time. `words` holds, by tag: nothing; 0 or 1; an int64_t; a
/// double; an orr_blob; an orr_entity; three doubles; four floats; an orr_blob. What is not used is
/// zero.
///
/// A table's blob is its entries, each a key and then a value, with no gaps. Either is one byte of
/// tag, and then: one byte for a truth value; a uint32_t size and that many bytes for a text or a
/// table; else the bytes that `words` would use. No value is nil. Keys are truth values, integers,
/// texts or entities, and ascend: by tag, then by value, bytes, or slot and generation. So equal
/// tables have equal bytes. A list is a table whose keys count from 1.
typedef struct orr_tagged {
    uint32_t tag;
    uint32_t padding;
    uint64_t words[3];
} orr_tagged;

/// Neighbouring rows of a table.
typedef struct orr_run {
    uint32_t first;
    uint32_t count;
} orr_run;

struct orr_layout;

typedef struct orr_field {
    uint32_t struct_size;
    uint32_t type;
    orr_str name;
    uint32_t offset;
    uint32_t storage;
    uint32_t count;
    uint32_t range;
    double min;
    double max;
    orr_str enumerators;  ///< Names, separated by commas.
    orr_str former_names; ///< Names, separated by commas, under which saves may hold the field.
    const struct orr_layout* nested;
} orr_field;

/// A plain struct. Its fields are in order of offset and cover every byte.
typedef struct orr_layout {
    uint32_t struct_size;
    uint32_t size; ///< Zero for a tag, which is present or absent and holds nothing.
    const orr_field* fields;
    uint32_t field_count;
    uint32_t padding;
    const void* defaults; ///< `size` bytes, or null for zeros. They name no blob and own no rows.
} orr_layout;

/// How a table numbers its rows.
enum {
    ORR_TABLE_COMPONENT = 0, ///< By entity slot.
    ORR_TABLE_SINGLETON,     ///< Row 0, always present.
    ORR_TABLE_ROWS,          ///< As its writer likes.
    ORR_TABLE_EVENT,         ///< From 0, oldest first.
    ORR_TABLE_OWNED          ///< In runs. The state subsystem makes one for each owned field.
};

enum {
    /// Never hashed, saved or rolled back, and closed to the systems of a tick.
    ORR_TABLE_LOCAL = 1,
    /// Has an invariant that the state subsystem keeps, so it cannot be opened for writing.
    ORR_TABLE_GUARDED = 2,
    /// A reload has replaced it: see `retire` in <orrery/abi/state_control.h>. No module declares
    /// it.
    ORR_TABLE_RETIRED = 4,
    /// Its module's working state, which an editor shows but does not offer to add or change.
    ORR_TABLE_WORKING = 8
};

enum { ORR_MAX_ROW_SIZE = 1024 };

typedef struct orr_schema {
    uint32_t struct_size;
    uint32_t kind;
    orr_str name; ///< Lower-case letters, digits and underscores.
    uint32_t flags;
    uint32_t padding;
    const orr_layout* layout;
} orr_schema;

/// The bytes of one element of `field`; zero for an unknown type.
static inline uint32_t orr_element_size(const orr_field* field) {
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): this header is C.
    static const uint8_t sizes[] = {1, 1, 1,  1,  2,  2,  4, 4, 8, 8, 4,
                                    8, 8, 12, 24, 16, 16, 4, 8, 8, 8, 32};
    if (field->type == ORR_TYPE_STRUCT) {
        return field->nested->size;
    }
    return field->type < sizeof sizes ? sizes[field->type] : 0;
}

/// The bytes that `field` takes in its row.
static inline uint32_t orr_field_size(const orr_field* field) {
    switch (field->storage) {
    case ORR_STORAGE_SINGLE:
        return orr_element_size(field);
    case ORR_STORAGE_FIXED:
        return orr_element_size(field) * field->count;
    default:
        return 8;
    }
}

ORR_END_C
#endif
