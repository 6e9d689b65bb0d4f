// The standard tables of what is drawn. <orrery/abi/components/rendering.h> has them for C, and
// docs/lighting.md says what they do. Colours are linear.
#pragma once

#include <orrery/reflect.hpp>

#include <array>
#include <cstdint>

namespace orrery {

/// With no file, the collider's shape is drawn.
struct Model {
    ResourceName file;
    Color color; ///< An alpha below one lets what is behind show through.
};
ORRERY_REFLECT(Model, "model", ORR_TABLE_COMPONENT, 0, file, (color, .min = 0));

/// Changes every material of the entity's model.
struct Material {
    /// Each takes the place of the model's own factor, unless it is negative.
    float metallic = -1;
    float roughness = -1;

    Color emissive{0, 0, 0}; ///< Added to the model's own. It may exceed one.
    bool unlit = false;      ///< It shows its colour, whatever the light.
    bool casts_shadow = true;
    Padding<2> padding;
};
ORRERY_REFLECT(Material, "material", ORR_TABLE_COMPONENT, 0, (metallic, .min = -1, .max = 1),
               (roughness, .min = -1, .max = 1), (emissive, .min = 0), unlit, casts_shadow,
               padding);

/// A GLSL function that has the last word on the surface of the entity's model.
struct SurfaceShader {
    ResourceName file;
    std::array<float, 4> parameters{}; ///< These and `color` mean what the function makes of them.
    Color color;
    bool blend = false; ///< Whether the opacity that the function gives lets light through.
    Padding<7> padding;
};
ORRERY_REFLECT(SurfaceShader, "shader", ORR_TABLE_COMPONENT, 0, file, parameters, color, blend,
               padding);

enum class CameraProjection : std::uint32_t { perspective, orthographic };
ORRERY_ENUM(CameraProjection, perspective, orthographic);

/// Looks along its transform's -Z, with +Y up.
struct Camera {
    float field_of_view = 0.9F; ///< Vertical, of a perspective view.
    float near_distance = 0.1F;
    float far_distance = 1000;
    CameraProjection projection = CameraProjection::perspective;
    float height = 10; ///< Of what an orthographic view shows.
};
ORRERY_REFLECT(Camera, "camera", ORR_TABLE_COMPONENT, 0, (field_of_view, .above = 0, .max = 3),
               (near_distance, .above = 0), (far_distance, .above = 0), projection,
               (height, .above = 0));

/// This player's own view, in place of the scene's.
struct LocalCamera {
    Entity entity; ///< The view is from it, through its `camera` if it has one.
    DVec3 position;
    Quat rotation;
    bool posed = false; ///< Whether `position` and `rotation` take the place of the entity's.
    Padding<7> padding;
};
ORRERY_REFLECT(LocalCamera, "local_camera", ORR_TABLE_SINGLETON, ORR_TABLE_LOCAL, entity, position,
               rotation, posed, padding);

enum class LightKind : std::uint32_t { directional, point, spot };
ORRERY_ENUM(LightKind, directional, point, spot);

/// Shines along its transform's -Z, or all around if it is a point.
struct Light {
    Color color;
    float intensity = 1; ///< One is daylight; for a point or a spot, at a distance of one metre.
    LightKind kind = LightKind::directional;
    float range = 0; ///< Where a point or a spot ends. Zero takes it from the intensity.

    /// From a spot's axis to where it starts to fade, and to where it ends.
    float inner_angle = 0.4F;
    float outer_angle = 0.6F;

    bool shadows = true;
    Padding<3> padding;
};
ORRERY_REFLECT(Light, "light", ORR_TABLE_COMPONENT, 0, (color, .min = 0), (intensity, .min = 0),
               kind, (range, .min = 0), (inner_angle, .min = 0, .max = 1.571),
               (outer_angle, .above = 0, .max = 1.571), shadows, padding);

/// The backdrop, and the light that it casts.
struct Sky {
    ResourceName file; ///< An equirectangular picture, which takes the place of the three colours.
    Color zenith{0.17F, 0.35F, 0.78F};
    Color horizon{0.56F, 0.70F, 0.90F};
    Color ground{0.05F, 0.068F, 0.115F};
    float brightness = 1; ///< Multiplies both the backdrop and its light.
    float ambient = 1;    ///< Multiplies its light alone.
    float rotation = 0;   ///< Of the picture, about +Y.
    float exposure = 1;   ///< Multiplies all the light that reaches the camera.
};
ORRERY_REFLECT(Sky, "sky", ORR_TABLE_SINGLETON, 0, file, (zenith, .min = 0), (horizon, .min = 0),
               (ground, .min = 0), (brightness, .min = 0), (ambient, .min = 0), rotation,
               (exposure, .above = 0));

/// What a picture may cost. It is local, so each player has their own and no hash covers it.
struct GraphicsSettings {
    bool shadows = true;
    bool ambient_occlusion = true;
    bool multisampling = true;
    Padding<1> padding;
};
ORRERY_REFLECT(GraphicsSettings, "graphics", ORR_TABLE_SINGLETON, ORR_TABLE_LOCAL, shadows,
               ambient_occlusion, multisampling, padding);

} // namespace orrery
