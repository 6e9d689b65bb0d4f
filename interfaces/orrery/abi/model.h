/// The layout of a model resource: plain data that needs neither a renderer nor its loader.
///
/// Units and axes are glTF's. Matrices are column-major. Every index has been checked and every
/// number is finite. The elements of the arrays never change: new data goes in new arrays at the
/// end of `orr_model`. Whoever makes a model may leave zero in what it lacks: maps' transforms,
/// skins, morph targets, clips, cameras and lights.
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
    bool transformed;      ///< Whether `transform` applies.
    uint8_t padding[2];
    float transform[6]; ///< Three columns of two: the image is sampled at `transform * (u, v, 1)`.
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
    float emissive[3]; ///< Includes the emissive strength, so it may exceed one.
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float alpha_cutoff;
    uint32_t alpha_mode;
    bool double_sided;
    bool unlit; ///< Shows its base colour, whatever the light.
    uint8_t padding[2];
    orr_texture maps[ORR_MAP_COUNT];
} orr_material;

/// The number of indices that make one element. Strips, loops and fans arrive as lists.
enum { ORR_TOPOLOGY_POINTS = 1, ORR_TOPOLOGY_LINES = 2, ORR_TOPOLOGY_TRIANGLES = 3 };

/// What a morph target adds to each vertex at a weight of one. Morphing comes before skinning.
typedef struct orr_morph_target {
    const float* positions; ///< Three a vertex; may be null.
    const float* normals;   ///< Three a vertex; may be null.
} orr_morph_target;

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
    orr_bounds bounds; ///< Of `positions`: neither morphed nor skinned.

    const float* tangents; ///< Four a vertex: the bitangent is `cross(normal, xyz) * w`. Or null.
    /// Four a vertex, each below the `joint_count` of any skin that the mesh is placed with. Null
    /// if there are no `weights`; never null in a mesh that is placed with a skin.
    const uint16_t* joints;
    const float* weights;            ///< Four a vertex: not negative, strongest first, sum one.
    const orr_morph_target* targets; ///< As many as its mesh's `target_count`.
} orr_primitive;

/// A run of the model's primitives.
typedef struct orr_mesh {
    uint32_t first_primitive;
    uint32_t primitive_count;
    uint32_t target_count; ///< Morph targets of each primitive.
    uint32_t padding;
    const float* weights; ///< A default for each target. A node's own take their place.
} orr_mesh;

/// A node at rest. Nodes keep the numbers that they have in the file.
typedef struct orr_node {
    orr_str name;
    uint32_t parent; ///< May be ORR_MODEL_NONE.
    uint32_t padding;
    float to_parent[16];
    float to_model[16];

    /// `to_parent` taken apart, which is what clips move. A shear is lost.
    float translation[3];
    float rotation[4]; ///< A unit quaternion: x, y, z, w.
    float scale[3];

    uint32_t first_weight; ///< Its morph weights are a run of the model's `morph_weights`.
    uint32_t weight_count; ///< The `target_count` of its mesh, or zero.
} orr_node;

/// A vertex goes to model space by the weighted sum of `to_model[joints[i]] * inverse_binds[i]`.
/// The matrix of the mesh's own node plays no part.
typedef struct orr_skin {
    const uint32_t* joints;     ///< Nodes.
    const float* inverse_binds; ///< Sixteen a joint; never null.
    uint32_t joint_count;       ///< At least one.
    uint32_t padding;
} orr_skin;

/// One showing of a mesh. A matrix with a negative determinant turns the winding over.
typedef struct orr_placement {
    uint32_t node;
    uint32_t mesh;
    /// The node's; for a skinned mesh, what puts its bind pose on the skeleton without skinning.
    float to_model[16];
    uint32_t skin; ///< The mesh is skinned if this is below the model's `skin_count`.
} orr_placement;

enum { ORR_PATH_TRANSLATION = 0, ORR_PATH_ROTATION, ORR_PATH_SCALE, ORR_PATH_WEIGHTS };
enum { ORR_KEYS_STEP = 0, ORR_KEYS_LINEAR, ORR_KEYS_CUBIC };

/// The keys of one property of one node. Before the first and after the last, that key holds.
typedef struct orr_channel {
    const float* times; ///< Seconds: not negative, strictly rising. Channels may share the array.
    /// `width` a key; if cubic, three times that: in-tangent, value, out-tangent, with tangents
    /// per second. A rotation's values are unit quaternions, whose signs are the file's.
    const float* values;
    uint32_t key_count; ///< At least one.
    uint32_t width;     ///< 3, 4, 3 or the node's `weight_count`, by `path`.
    uint32_t node;
    uint8_t path;          ///< An ORR_PATH_.
    uint8_t interpolation; ///< An ORR_KEYS_.
    uint8_t padding[2];
} orr_channel;

/// An animation. No two of its channels have the same node and path.
typedef struct orr_model_clip {
    orr_str name; ///< May be empty, and need not be unique.
    const orr_channel* channels;
    uint32_t channel_count;
    float duration; ///< The time of its last key, which may be zero.
} orr_model_clip;

/// A camera of the default scene. It looks along its node's -z, with +y up.
typedef struct orr_model_camera {
    orr_str name;
    uint32_t node;
    bool orthographic;
    uint8_t padding[3];
    float vertical_fov; ///< Radians; zero if orthographic.
    float half_height;  ///< Zero unless orthographic.
    float aspect;       ///< Width over height; zero to follow the picture.
    float near_plane;
    float far_plane; ///< Zero if there is none.
    uint32_t more_padding;
} orr_model_camera;

enum { ORR_MODEL_LIGHT_DIRECTIONAL = 0, ORR_MODEL_LIGHT_POINT, ORR_MODEL_LIGHT_SPOT };

/// A light of the default scene. It shines along its node's -z, and ignores the node's scale.
typedef struct orr_model_light {
    orr_str name;
    uint32_t node;
    uint32_t kind;     ///< An ORR_MODEL_LIGHT_.
    float color[3];    ///< Linear.
    float intensity;   ///< Lux if directional, otherwise candela.
    float range;       ///< Zero if there is no limit.
    float inner_angle; ///< Radians from a spot's axis to where it starts to fade,
    float outer_angle; ///< and to where it ends.
    uint32_t padding;
} orr_model_light;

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

    /// Tight around the placements as they are drawn at rest, morphed and skinned; zero if there
    /// are none.
    orr_bounds bounds;
    orr_str warnings; ///< What the loader had to do without, for a person to read; often empty.

    uint32_t skin_count;
    uint32_t clip_count;
    uint32_t morph_weight_count;
    uint32_t camera_count;
    uint32_t light_count;
    uint32_t more_padding;

    const uint32_t* node_order; ///< Every node once, each after its parent.
    const orr_skin* skins;
    const orr_model_clip* clips;
    const float* morph_weights; ///< Of all nodes, at rest.
    const orr_model_camera* cameras;
    const orr_model_light* lights;
} orr_model;

ORR_END_C
#endif
