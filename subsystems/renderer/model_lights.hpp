// The lights and the camera that a model's file holds.
#pragma once

#include "scene.hpp"

#include <orrery/abi/model.h>

namespace orrery::renderer {

/// In the model's own space.
struct ModelLights {
    std::vector<Lamp> lamps;
    std::optional<View> camera; ///< The file's first.
};

ModelLights lights_of(const orr_model& model);

/// Each gives what a model holds as it lies in the world, where `object` shows that model.
Lamp carried_by(const Object& object, Lamp lamp);
View carried_by(const Object& object, View view);

} // namespace orrery::renderer
