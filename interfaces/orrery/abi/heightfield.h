/// The layout of a height field resource: a grid of finite heights, seen from above.
#ifndef ORRERY_ABI_HEIGHTFIELD_H
#define ORRERY_ABI_HEIGHTFIELD_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

#define ORR_HEIGHTFIELD_ID "orrery.heightfield/1"

/// Columns run along +X and rows along +Z. Each cell is two triangles, which share the diagonal
/// from its first corner to its last.
typedef struct orr_heightfield {
    uint32_t struct_size;
    uint32_t columns; ///< At least two, and so is `rows`.
    uint32_t rows;
    uint32_t padding;
    const float* heights; ///< Row by row.
} orr_heightfield;

ORR_END_C
#endif
