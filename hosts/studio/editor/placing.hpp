// Changes of transforms from one frame to another.
#pragma once

#include "editing.hpp"

#include <orrery/world.hpp>

namespace orrery::studio {

/// Gives the entity another parent, or none, and leaves it where it is in the world. Only the
/// fields that differ are set, so that a scene keeps the others as they are written. Throws for a
/// dynamic body.
std::vector<Change> changes_of_parent(World world, Entity entity, Entity parent);

/// A scene gives the transform of a prefab's companion in the prefab's coordinates. `world` came
/// from the scene, and has had the changes.
std::vector<Change> in_coordinates_of_prefabs(const Scene& scene, World world,
                                              const std::vector<Change>& changes);

} // namespace orrery::studio
