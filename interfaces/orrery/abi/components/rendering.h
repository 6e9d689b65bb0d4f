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

/// Looks along its transform's -Z, with +Y up.
typedef struct orr_camera {
    float field_of_view;
    float near_distance;
    float far_distance;
} orr_camera;

/// Sunlight along its transform's -Z.
typedef struct orr_light {
    float color[4];
    float intensity;
} orr_light;

ORR_END_C
#endif
