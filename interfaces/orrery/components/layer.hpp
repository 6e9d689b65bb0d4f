// The standard table of the editor's layers. <orrery/abi/components/layer.h> has it for C.
#pragma once

#include <orrery/reflect.hpp>

namespace orrery {

/// Puts the entity in a layer, which the editor can hide or lock. Its descendants are in it too,
/// unless they name another. No subsystem reads it.
struct SceneLayer {
    Text name;
};
ORRERY_REFLECT(SceneLayer, "layer", ORR_TABLE_COMPONENT, 0, name);

} // namespace orrery
