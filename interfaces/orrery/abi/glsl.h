/// The layout of a file of GLSL, which only a renderer checks.
#ifndef ORRERY_ABI_GLSL_H
#define ORRERY_ABI_GLSL_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

#define ORR_GLSL_ID "orrery.glsl/1"

typedef struct orr_glsl {
    uint32_t struct_size;
    uint32_t padding;
    orr_str text; ///< It holds no zero byte.
} orr_glsl;

ORR_END_C
#endif
