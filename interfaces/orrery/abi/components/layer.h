/// The row of the table "layer". <orrery/components/layer.hpp> gives its meaning.
#ifndef ORRERY_ABI_COMPONENTS_LAYER_H
#define ORRERY_ABI_COMPONENTS_LAYER_H

#include <orrery/abi/schema.h>

ORR_BEGIN_C

typedef struct orr_scene_layer {
    orr_blob name;
} orr_scene_layer;

ORR_END_C
#endif
