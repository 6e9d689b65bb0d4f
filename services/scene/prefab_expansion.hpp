#pragma once

#include "scene_files.hpp"

namespace orrery {

/// The entities of a scene's unit: each instance is replaced by its prefab's, with its overrides
/// merged in and with their full names. Fills in the uses and entities of `origins`.
Value::List expand_prefabs(const Unit& scene, SceneOrigins& origins);

} // namespace orrery
