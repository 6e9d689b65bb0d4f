/// The rows of the standard tables of what is drawn. <orrery/components/rendering.hpp> gives their
/// defaults and ranges.
#ifndef ORRERY_ABI_COMPONENTS_RENDERING_H
#define ORRERY_ABI_COMPONENTS_RENDERING_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

/// The component "model".
typedef struct orr_model_component {
    orr_blob file;
    float color[4];
} orr_model_component;

/// The component "material".
typedef struct orr_material_component {
    float metallic;
    float roughness;
    float emissive[4];
    bool unlit;
    bool casts_shadow;
    uint8_t padding[2];
} orr_material_component;

/// The component "shader".
typedef struct orr_surface_shader {
    orr_blob file;
    float parameters[4];
    float color[4];
    bool blend;
    uint8_t padding[7];
} orr_surface_shader;

enum { ORR_PROJECTION_PERSPECTIVE = 0, ORR_PROJECTION_ORTHOGRAPHIC };

/// Looks along its transform's -Z, with +Y up.
typedef struct orr_camera {
    float field_of_view;
    float near_distance;
    float far_distance;
    uint32_t projection;
    float height;
} orr_camera;

enum { ORR_LIGHT_DIRECTIONAL = 0, ORR_LIGHT_POINT, ORR_LIGHT_SPOT };

/// Shines along its transform's -Z, or all around if it is a point.
typedef struct orr_light {
    float color[4];
    float intensity;
    uint32_t kind;
    float range;
    float inner_angle;
    float outer_angle;
    bool shadows;
    uint8_t padding[3];
} orr_light;

/// The local singleton "local_camera".
typedef struct orr_local_camera {
    orr_entity entity;
    double position[3];
    float rotation[4];
    bool posed;
    uint8_t padding[7];
} orr_local_camera;

/// The singleton "sky".
typedef struct orr_sky {
    orr_blob file;
    float zenith[4];
    float horizon[4];
    float ground[4];
    float brightness;
    float ambient;
    float rotation;
    float exposure;
} orr_sky;

/// The local singleton "graphics".
typedef struct orr_graphics_settings {
    bool shadows;
    bool ambient_occlusion;
    bool multisampling;
    uint8_t padding;
} orr_graphics_settings;

ORR_END_C
#endif
