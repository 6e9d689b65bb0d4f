// The standard tables of what is drawn. <orrery/abi/components/rendering.h> has them for C, and
// docs/guides/lighting.md says what they do. Colours are linear.
#pragma once

#include <orrery/reflect.hpp>

#include <array>
#include <cstdint>

namespace orrery {

/// What is drawn for the entity.
struct Model {
    ResourceName file; ///< A model file or a recipe. With none, the collider's shape is drawn.
    Color color;       ///< An alpha below one lets what is behind show through.
};
ORRERY_REFLECT(Model, "model", ORR_TABLE_COMPONENT, 0, file, (color, .min = 0));

/// Changes every material of the entity's model.
struct Material {
    /// It takes the place of the model's own factor, unless it is negative.
    float metallic = -1;
    float roughness = -1;

    /// Added to the model's own. It may exceed one, and lights nothing else.
    Color emissive{0, 0, 0};

    bool unlit = false;       ///< It shows its colour, with no light, exposure or tone mapping.
    bool casts_shadow = true; ///< Turn it off for the bulb around a spot.
    Padding<2> padding;
};
ORRERY_REFLECT(Material, "material", ORR_TABLE_COMPONENT, 0, (metallic, .min = -1, .max = 1),
               (roughness, .min = -1, .max = 1), (emissive, .min = 0), unlit, casts_shadow,
               padding);

/// A GLSL function that has the last word on the surface of the entity's model.
struct SurfaceShader {
    ResourceName file;                 ///< GLSL that defines `shade`.
    std::array<float, 4> parameters{}; ///< They mean what the function makes of them.
    Color color;                       ///< Likewise.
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
    float near_distance = 0.1F; ///< What is nearer is not drawn.
    float far_distance = 1000;  ///< Nor is what is farther.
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

    /// Where a point or a spot has faded out. Zero is where it would give 1/512 of daylight.
    float range = 0;

    float inner_angle = 0.4F; ///< From a spot's axis to where it starts to fade.
    float outer_angle = 0.6F; ///< From the axis to where it ends.

    bool shadows = true; ///< The sun and spots cast them.
    Padding<3> padding;
};
ORRERY_REFLECT(Light, "light", ORR_TABLE_COMPONENT, 0, (color, .min = 0), (intensity, .min = 0),
               kind, (range, .min = 0), (inner_angle, .min = 0, .max = 1.571),
               (outer_angle, .above = 0, .max = 1.571), shadows, padding);

/// The backdrop, and the light that it casts.
struct Sky {
    /// An equirectangular `.hdr`, `.png` or `.jpg`, with -Z in its middle. It takes the place of
    /// the three colours.
    ResourceName file;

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
    bool multisampling = true; ///< Four samples a pixel, which smooths edges.
    Padding<1> padding;
};
ORRERY_REFLECT(GraphicsSettings, "graphics", ORR_TABLE_SINGLETON, ORR_TABLE_LOCAL, shadows,
               ambient_occlusion, multisampling, padding);

} // namespace orrery
