/// The layout of a model resource: plain data that needs neither a renderer nor its loader.
///
/// Units and axes are glTF's. Matrices are column-major. Every index has been checked and every
/// number is finite. The elements of the arrays never change: new data goes in new arrays at the
/// end of `orr_model`.
#ifndef ORRERY_ABI_MODEL_H
#define ORRERY_ABI_MODEL_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

#define ORR_MODEL_ID "orrery.model/1"

/// In place of an index: there is no such part.
#define ORR_MODEL_NONE 0xFFFFFFFFU

typedef struct orr_bounds {
    float min[3];
    float max[3];
} orr_bounds;

/// Four bytes a pixel (r, g, b, a), top row first. An image whose file is missing has no pixels.
typedef struct orr_image {
    const uint8_t* pixels;
    uint32_t width;
    uint32_t height;
} orr_image;

enum { ORR_WRAP_REPEAT = 0, ORR_WRAP_MIRROR, ORR_WRAP_CLAMP };
enum { ORR_FILTER_LINEAR = 0, ORR_FILTER_NEAREST, ORR_FILTER_NONE };

/// An image, and how it is sampled.
typedef struct orr_texture {
    uint32_t image;  ///< ORR_MODEL_NONE if the material lacks this map.
    uint32_t uv_set; ///< 0 or 1.
    uint8_t wrap_u;
    uint8_t wrap_v;
    uint8_t magnify_filter;
    uint8_t minify_filter;
    uint8_t mipmap_filter; ///< The only one that may be ORR_FILTER_NONE.
    uint8_t padding[3];
} orr_texture;

enum {
    ORR_MAP_BASE_COLOR = 0,     ///< sRGB, and opacity.
    ORR_MAP_METALLIC_ROUGHNESS, ///< Roughness in green, metalness in blue.
    ORR_MAP_EMISSIVE,           ///< sRGB.
    ORR_MAP_NORMAL,
    ORR_MAP_OCCLUSION,
    ORR_MAP_COUNT
};

enum { ORR_ALPHA_OPAQUE = 0, ORR_ALPHA_MASK, ORR_ALPHA_BLEND };

/// A metallic-roughness material. Each factor is linear, and multiplies its map.
typedef struct orr_material {
    float base_color[4];
    float emissive[3];
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float alpha_cutoff;
    uint32_t alpha_mode;
    bool double_sided;
    uint8_t padding[3];
    orr_texture maps[ORR_MAP_COUNT];
} orr_material;

/// The number of indices that make one element. Strips, loops and fans arrive as lists.
enum { ORR_TOPOLOGY_POINTS = 1, ORR_TOPOLOGY_LINES = 2, ORR_TOPOLOGY_TRIANGLES = 3 };

/// Geometry of one material. Primitives may share their arrays.
typedef struct orr_primitive {
    const float* positions;  ///< Three a vertex.
    const float* normals;    ///< Three a vertex; null if the faces are flat.
    const float* colors;     ///< Four a vertex, linear; may be null.
    const float* uvs[2];     ///< Two a vertex, from the top left corner; may be null.
    const uint32_t* indices; ///< A triangle's front is counter-clockwise.
    uint32_t vertex_count;
    uint32_t index_count;
    uint32_t topology;
    uint32_t material;
    orr_bounds bounds;
} orr_primitive;

/// A run of the model's primitives.
typedef struct orr_mesh {
    uint32_t first_primitive;
    uint32_t primitive_count;
} orr_mesh;

/// Nodes keep the numbers that they have in the file.
typedef struct orr_node {
    orr_str name;
    uint32_t parent; ///< May be ORR_MODEL_NONE.
    uint32_t padding;
    float to_parent[16];
    float to_model[16];
} orr_node;

/// One showing of a mesh. A matrix with a negative determinant turns the winding over.
typedef struct orr_placement {
    uint32_t node;
    uint32_t mesh;
    float
        to_model[16]; ///< The node's; for a skinned mesh, what puts its bind pose on the skeleton.
} orr_placement;

typedef struct orr_model {
    uint32_t struct_size;
    uint32_t placement_count;
    uint32_t node_count;
    uint32_t mesh_count;
    uint32_t primitive_count;
    uint32_t material_count;
    uint32_t image_count;
    uint32_t padding;

    const orr_placement* placements; ///< What the default scene shows.
    const orr_node* nodes;
    const orr_mesh* meshes;
    const orr_primitive* primitives;
    const orr_material* materials;
    const orr_image* images;

    orr_bounds bounds; ///< Tight around the placements; zero if there are none.
    orr_str warnings;  ///< What the loader had to do without, for a person to read; often empty.
} orr_model;

ORR_END_C
#endif
