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

/// A place for the orbit camera.
typedef struct orr_orbit {
    uint32_t struct_size;
    float distance; ///< From the target.
    double target[3];
    float yaw;           ///< Zero looks along -Z.
    float pitch;         ///< Positive looks down.
    float field_of_view; ///< From the top of the picture to its bottom.
    bool orthographic;   ///< It then shows what its field of view spans at the target.
    bool steered;        ///< Whether it takes the place of the scene's camera.
    uint8_t padding[2];
} orr_orbit;

/// How a picture saw the world: along -Z of `rotation`, with +Y up.
typedef struct orr_viewpoint {
    double eye[3];
    float rotation[4];   ///< x, y, z and w.
    float field_of_view; ///< From the top of the picture to its bottom, unless it is orthographic.
    float height;        ///< Of what it shows if it is orthographic, and else zero.
    float near_distance;
    float far_distance; ///< It may be infinite.
    orr_size size;
    float lag; ///< As in a capture.
    uint32_t padding;
    orr_orbit orbit; ///< All zeros if the view was not the orbit camera's.
} orr_viewpoint;

/// A box round what is drawn of an entity, which turns with it. A sprite's is flat.
typedef struct orr_drawn_box {
    orr_entity entity; ///< None if nothing of it was drawn.
    double origin[3];  ///< The entity's own place, between ticks as the picture was.
    double centre[3];
    float half_edges[9]; ///< Three vectors, from the centre to three of the faces.
    uint32_t padding;
} orr_drawn_box;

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

    /// Between ticks. The view of the window's last picture. Returns false and leaves `view` alone
    /// if there has been none.
    bool (*last_view)(const struct orr_renderer* self, orr_viewpoint* view);

    /// Between ticks. Puts the orbit camera there, in place of any steering since the last picture.
    /// Its pitch and distance are kept within its limits. Fails if a number is not finite, the
    /// distance is not positive, or the field of view is not above 0 and at most 3.
    orr_status (*set_orbit)(const struct orr_renderer* self, const orr_orbit* orbit,
                            orr_error* error);

    /// Between ticks. Gives each of `count` entities its box, as the last picture, capture or pick
    /// found it, whether in view or not. Models, sprites and plugins' batches count.
    void (*drawn_boxes)(const struct orr_renderer* self, const orr_entity* entities, uint32_t count,
                        orr_drawn_box* boxes);

    /// Between ticks. Replaces the list of entities whose models, batches, sprites, particles and
    /// HUD the window leaves out, and its picks too. Their lights still shine. A capture shows all.
    void (*hide)(const struct orr_renderer* self, const orr_entity* entities, uint32_t count);
} orr_renderer;

ORR_END_C
#endif
