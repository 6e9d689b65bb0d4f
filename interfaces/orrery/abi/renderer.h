/// Draws the world: into the host's window in each `present` phase, and into memory on request.
#ifndef ORRERY_ABI_RENDERER_H
#define ORRERY_ABI_RENDERER_H

#include <orrery/abi/gl.h>
#include <orrery/abi/lines.h>
#include <orrery/abi/system.h>

ORR_BEGIN_C

#define ORR_RENDERER_ID "orrery.renderer/1"

/// A move of the orbit camera. Zero is none.
typedef struct orr_steering {
    uint32_t struct_size;
    float yaw;    ///< Radians around the target, counter-clockwise from above.
    float pitch;  ///< Radians upwards.
    float zoom;   ///< Each unit halves the distance to the target.
    float pan[2]; ///< Moves the target right and up, in heights of the picture.
} orr_steering;

typedef struct orr_capture {
    uint32_t struct_size;
    float lag; ///< How far to look back, from the last tick (0) to the one before (1).
    orr_size size;
    uint8_t* pixels; ///< Receives three bytes a pixel (sRGB), top row first, with no gaps.
} orr_capture;

/// A pixel of a picture, counted from its top left corner.
typedef struct orr_pick {
    uint32_t struct_size;
    float lag;     ///< As in a capture.
    orr_size size; ///< That of a capture, or zero for the window and its view.
    uint32_t x;
    uint32_t y;
} orr_pick;

/// The nearest surface at the centre of a pixel.
typedef struct orr_pick_hit {
    orr_entity entity; ///< For a plugin's batch, the one that it names, which may be none.
    double point[3];   ///< In the world.
    float distance;    ///< From the eye.
    uint32_t instance; ///< Within `batch`.
    uint64_t batch;    ///< Zero unless it belongs to a plugin's batch.
} orr_pick_hit;

/// The work of one picture, over all its passes.
typedef struct orr_draw_counts {
    uint64_t draw_calls;
    uint64_t instances;
    uint64_t triangles;
} orr_draw_counts;

/// A named source of debug lines. It starts hidden.
typedef struct orr_line_layer {
    uint32_t struct_size;
    uint32_t padding;
    orr_str name; ///< Lower-case letters, digits and "_".
    orr_access access;
    void* user;

    /// Called once for each picture while the layer is shown, on the simulation thread. It may read
    /// the tables that it declares, and must not call this interface. Colours are linear.
    orr_status (*draw)(void* user, const orr_line_sink* sink, orr_error* error);
} orr_line_layer;

typedef struct orr_line_layer_status {
    orr_str name; ///< Lives until a layer is added or removed.
    bool shown;
    uint8_t padding[7];
} orr_line_layer_status;

typedef struct orr_renderer {
    uint32_t struct_size;
    uint32_t padding;
    void* instance;

    /// Between ticks. Leaves the orbit camera for the view from an entity. With no entity, or once
    /// it is dead, the view is the scene's own: its first camera, else one that frames it.
    void (*look_through)(const struct orr_renderer* self, orr_entity camera);

    /// Between ticks. Moves the orbit camera. From then on the view is that camera's, which starts
    /// where the view was.
    void (*steer)(const struct orr_renderer* self, const orr_steering* steering);

    /// Between ticks. Draws the world, and waits for its models. Unless the view has been steered,
    /// one tick always gives the same pixels on one driver.
    orr_status (*capture)(const struct orr_renderer* self, const orr_capture* capture,
                          orr_error* error);

    /// Describes the last picture, in the window or captured.
    orr_draw_counts (*draw_counts)(const struct orr_renderer* self);

    /// During `start` or between ticks. The descriptor is copied; its `user` must live until the
    /// layer is removed, which its module does when it stops. Fails if the name is taken, or if the
    /// layer declares a write.
    orr_status (*add_line_layer)(const struct orr_renderer* self, const orr_line_layer* layer,
                                 orr_error* error);
    void (*remove_line_layer)(const struct orr_renderer* self, orr_str name);

    /// Between ticks. Shows or hides a layer in every later picture. The error for an unknown name
    /// lists the layers.
    orr_status (*show_lines)(const struct orr_renderer* self, orr_str name, bool shown,
                             orr_error* error);

    /// Between ticks. Layers count from 0, in the order in which they were added. Returns false and
    /// leaves `status` alone past the last.
    bool (*line_layer_at)(const struct orr_renderer* self, uint32_t index,
                          orr_line_layer_status* status);

    /// Between ticks, or in `present`. Finds what a pixel shows, as it is drawn: posed, and with
    /// the holes of its material. If that is only sky, `found` is false and `hit` is zeros. It
    /// waits for the driver. Fails if the pixel is outside the picture.
    orr_status (*pick)(const struct orr_renderer* self, const orr_pick* pick, orr_pick_hit* hit,
                       bool* found, orr_error* error);
} orr_renderer;

ORR_END_C
#endif
