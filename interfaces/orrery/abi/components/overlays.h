/// The rows of the standard tables of sprites, particles and the HUD.
/// <orrery/components/overlays.hpp> gives each field's meaning, default and range.
#ifndef ORRERY_ABI_COMPONENTS_OVERLAYS_H
#define ORRERY_ABI_COMPONENTS_OVERLAYS_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

enum { ORR_FLIPBOOK_LOOP = 0, ORR_FLIPBOOK_ONCE, ORR_FLIPBOOK_PING_PONG };

typedef struct orr_sprite {
    orr_blob image;
    uint32_t region[4];
    uint64_t start_tick;
    uint32_t first_cell;
    uint32_t frames;
    float frames_per_second;
    uint32_t mode;
    float pixels_per_metre;
    float pivot[2];
    float tiles[2];
    float color[4];
    int32_t order;
    bool flip_x;
    bool flip_y;
    bool smooth;
    bool billboard;
    uint8_t padding[4];
} orr_sprite;

typedef struct orr_emitter {
    orr_blob image;
    uint32_t region[4];
    uint64_t start_tick;
    float rate;
    float duration;
    uint32_t burst;
    uint32_t seed;
    float lifetime;
    float speed;
    float variation;
    float cone;
    float half_extents[3];
    float gravity[3];
    float drag;
    float spin;
    float follow;
    float start_size;
    float end_size;
    float start_color[4];
    float end_color[4];
    int32_t order;
    bool additive;
    bool planar;
    bool smooth;
    uint8_t padding[5];
} orr_emitter;

enum {
    ORR_ANCHOR_TOP_LEFT = 0,
    ORR_ANCHOR_TOP,
    ORR_ANCHOR_TOP_RIGHT,
    ORR_ANCHOR_LEFT,
    ORR_ANCHOR_CENTER,
    ORR_ANCHOR_RIGHT,
    ORR_ANCHOR_BOTTOM_LEFT,
    ORR_ANCHOR_BOTTOM,
    ORR_ANCHOR_BOTTOM_RIGHT
};

enum { ORR_ALIGN_LEFT = 0, ORR_ALIGN_CENTER, ORR_ALIGN_RIGHT };

/// A row of "hud", "local_hud" or "local_hud_row".
typedef struct orr_hud {
    orr_blob text;
    orr_blob font;
    orr_blob image;
    uint32_t region[4];
    uint32_t anchor;
    float offset[2];
    float size[2];
    float inset;
    float corner_radius;
    float text_size;
    uint32_t align;
    float color[4];
    float background[4];
    float shadow[4];
    int32_t order;
    bool hidden;
    bool smooth;
    uint8_t padding[6];
} orr_hud;

ORR_END_C
#endif
