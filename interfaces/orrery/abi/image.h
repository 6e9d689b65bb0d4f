/// The layouts of image and font resources.
#ifndef ORRERY_ABI_IMAGE_H
#define ORRERY_ABI_IMAGE_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

#define ORR_IMAGE_ID "orrery.image/1"
#define ORR_FONT_ID "orrery.font/1"

enum { ORR_MAX_IMAGE_SIDE = 8192 };

/// The colour is sRGB, and is not multiplied by the opacity.
typedef struct orr_pixel {
    uint8_t r;
    uint8_t g;
    uint8_t b;
    uint8_t a;
} orr_pixel;

typedef struct orr_rgba_image {
    uint32_t struct_size;
    uint32_t width; ///< From 1 to ORR_MAX_IMAGE_SIDE, and so is `height`.
    uint32_t height;
    uint32_t padding;
    const orr_pixel* pixels; ///< Top row first, with no gaps.
} orr_rgba_image;

typedef struct orr_font {
    uint32_t struct_size;
    uint32_t padding;
    orr_bytes file; ///< TrueType or OpenType. Whoever parses it must check it.
} orr_font;

ORR_END_C
#endif
