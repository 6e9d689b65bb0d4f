/// Geometry that is no entity's model: meshes that a plugin generates, and batches of instances
/// that stay in the driver's memory. The renderer provides it, and shows it in every picture.
///
/// None of it is part of the world. A plugin keeps its state in tables, and brings its meshes and
/// batches up to date in a feed, so that they follow a rewind. It removes them when it stops.
///
/// Every function serves `start`, `stop`, `observe`, `present`, a feed, and the time between ticks.
#ifndef ORRERY_ABI_GEOMETRY_H
#define ORRERY_ABI_GEOMETRY_H

#include <orrery/abi/model.h>
#include <orrery/abi/system.h>

ORR_BEGIN_C

#define ORR_GEOMETRY_ID "orrery.geometry/1"

/// Names a feed, a mesh or a batch. Zero is none, and no number is given out twice.
typedef uint64_t orr_geometry_handle;

/// Runs before each picture and each pick, whether or not there is a window.
typedef struct orr_feed {
    uint32_t struct_size;
    uint32_t padding;
    orr_access access; ///< It may only read.
    void* user;

    /// The picture shows the world `lag` ticks ago (0 to 1). The OpenGL context is current. It
    /// must not ask for a picture or a pick.
    orr_status (*update)(void* user, float lag, orr_error* error);
} orr_feed;

/// The surface of a generated mesh. Its colour is that of the vertex times that of the instance.
typedef struct orr_mesh_finish {
    uint32_t struct_size;
    float metallic;
    float roughness;
    float emissive[3];
    bool double_sided;
    bool unlit;
    uint8_t padding[2];
} orr_mesh_finish;

typedef struct orr_mesh_data {
    uint32_t struct_size;
    uint32_t topology;       ///< An ORR_TOPOLOGY_.
    const float* positions;  ///< Three a vertex.
    const float* normals;    ///< Three a vertex; null if the faces are flat.
    const float* colors;     ///< Four a vertex, linear; null for white.
    const uint32_t* indices; ///< A triangle's front is counter-clockwise.
    uint32_t vertex_count;
    uint32_t index_count;
} orr_mesh_data;

/// One showing of a batch's mesh. All zeros show nothing. The matrix should not mirror, as that
/// shows the inside of a mesh.
typedef struct orr_instance {
    /// Three rows of four, from the mesh to the batch's origin. The last column is the position.
    float rows[12];
    float color[4]; ///< Linear.
} orr_instance;

typedef struct orr_batch {
    uint32_t struct_size;
    uint32_t capacity; ///< The most instances that can be written. They start as zeros.

    /// What each instance shows: a generated mesh, else a model's file at rest, else a box of one
    /// metre.
    orr_geometry_handle mesh;
    orr_str file;
} orr_batch;

/// A batch starts with zeros here, and so shows nothing.
typedef struct orr_batch_showing {
    uint32_t struct_size;
    uint32_t count;    ///< Its first instances are drawn.
    double origin[3];  ///< In the world. Instances are floats, so keep them near it.
    orr_entity entity; ///< What a pick reports; may be none.
} orr_batch_showing;

typedef struct orr_geometry {
    uint32_t struct_size;
    uint32_t padding;
    void* instance;

    /// Not from a feed. The descriptor is copied; its `user` must live until it is removed. Feeds
    /// run in the order in which they were added.
    orr_status (*add_feed)(const struct orr_geometry* self, const orr_feed* feed,
                           orr_geometry_handle* handle, orr_error* error);

    /// The mesh starts empty.
    orr_status (*add_mesh)(const struct orr_geometry* self, const orr_mesh_finish* finish,
                           orr_geometry_handle* handle, orr_error* error);

    /// Replaces all of a mesh's vertices and indices. Fails if an index is out of range, or if a
    /// position is not finite.
    orr_status (*write_mesh)(const struct orr_geometry* self, orr_geometry_handle mesh,
                             const orr_mesh_data* data, orr_error* error);

    /// Waits for the file, if it names one. The module that reads it must have started.
    orr_status (*add_batch)(const struct orr_geometry* self, const orr_batch* batch,
                            orr_geometry_handle* handle, orr_error* error);

    /// Uploads these instances and no others. Fails if they pass the capacity, or are not finite.
    orr_status (*write_instances)(const struct orr_geometry* self, orr_geometry_handle batch,
                                  uint32_t first, const orr_instance* instances, uint32_t count,
                                  orr_error* error);

    orr_status (*show_batch)(const struct orr_geometry* self, orr_geometry_handle batch,
                             const orr_batch_showing* showing, orr_error* error);

    /// Does nothing if there is no such thing. The batches of a removed mesh show nothing.
    void (*remove)(const struct orr_geometry* self, orr_geometry_handle handle);

    /// All that `write_mesh` and `write_instances` have sent to the driver so far.
    uint64_t (*uploaded_bytes)(const struct orr_geometry* self);
} orr_geometry;

ORR_END_C
#endif
