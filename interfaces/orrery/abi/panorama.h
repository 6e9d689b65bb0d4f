/// The layout of a picture of all directions, in linear light.
#ifndef ORRERY_ABI_PANORAMA_H
#define ORRERY_ABI_PANORAMA_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

#define ORR_PANORAMA_ID "orrery.panorama/1"

/// Equirectangular: its first row is at +Y, its middle at -Z, and +X lies to the right of that.
typedef struct orr_panorama {
    uint32_t struct_size;
    uint32_t width;
    uint32_t height;
    uint32_t padding;
    const float* pixels; ///< Three a pixel (r, g, b), from 0 to 65,000, top row first.
} orr_panorama;

ORR_END_C
#endif
