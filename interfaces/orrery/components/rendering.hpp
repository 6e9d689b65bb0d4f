// The standard tables of what is drawn. <orrery/abi/components/rendering.h> has them for C.
#pragma once

#include <orrery/reflect.hpp>

namespace orrery {

/// With no file, the collider's shape is drawn.
struct Model {
    ResourceName file;
    Color color;
};
ORRERY_REFLECT(Model, "model", ORR_TABLE_COMPONENT, 0, file, (color, .min = 0));

/// Looks along its transform's -Z, with +Y up.
struct Camera {
    float field_of_view = 0.9F; ///< Vertical.
    float near_distance = 0.1F;
    float far_distance = 1000;
};
ORRERY_REFLECT(Camera, "camera", ORR_TABLE_COMPONENT, 0, (field_of_view, .above = 0, .max = 3),
               (near_distance, .above = 0), (far_distance, .above = 0));

/// Sunlight along its transform's -Z.
struct Light {
    Color color;
    float intensity = 1;
};
ORRERY_REFLECT(Light, "light", ORR_TABLE_COMPONENT, 0, (color, .min = 0), (intensity, .min = 0));

} // namespace orrery
