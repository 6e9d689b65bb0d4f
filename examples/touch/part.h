// The plugin's one table. C has no reflection, so the row is described field by field.
#ifndef TOUCH_PART_H
#define TOUCH_PART_H

#include <orrery/abi/schema.h>

/// On an entity with a collider: a patch of skin.
typedef struct Part {
    orr_entity avatar; ///< The entity under which `read_avatar` lists the part.
    float area;        ///< The square metres over which a force spreads.
    float response;    ///< The seconds that the pressure takes to follow the force.
    float full_scale;  ///< The pressure that a device shows as its strongest.
    float pressure;    ///< The result, in pascals.
    float blow;        ///< The impulse of this tick's hits. It is zero between ticks.
} Part;

#define PART_FIELD(member, ...)                                                                    \
    {.struct_size = sizeof(orr_field),                                                             \
     .name = ORR_STR(#member),                                                                     \
     .offset = offsetof(Part, member),                                                             \
     __VA_ARGS__}

static const orr_field part_fields[] = {
    PART_FIELD(avatar, .type = ORR_TYPE_ENTITY),
    PART_FIELD(area, .type = ORR_TYPE_F32, .range = ORR_RANGE_MIN, .min = 1e-8),
    PART_FIELD(response, .type = ORR_TYPE_F32, .range = ORR_RANGE_MIN),
    PART_FIELD(full_scale, .type = ORR_TYPE_F32, .range = ORR_RANGE_ABOVE_MIN),
    PART_FIELD(pressure, .type = ORR_TYPE_F32, .range = ORR_RANGE_MIN),
    PART_FIELD(blow, .type = ORR_TYPE_F32, .range = ORR_RANGE_MIN),
};

static const Part part_defaults = {.area = 0.01F, .response = 0.05F, .full_scale = 10000};

static const orr_layout part_layout = {.struct_size = sizeof(orr_layout),
                                       .size = sizeof(Part),
                                       .fields = part_fields,
                                       .field_count = sizeof part_fields / sizeof part_fields[0],
                                       .defaults = &part_defaults};

static const orr_schema part_schema = {.struct_size = sizeof(orr_schema),
                                       .kind = ORR_TABLE_COMPONENT,
                                       .name = ORR_STR("touch_part"),
                                       .layout = &part_layout};

#endif
