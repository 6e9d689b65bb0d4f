#pragma once

#include "command.hpp"

#include "scene/scene.hpp"

#include <string>
#include <vector>

namespace orrery {

/// The components and singletons that a scene and its overrides name, each once.
std::vector<std::string> named_tables(const Scene& scene, const std::vector<Assignment>& overrides);

/// Fills an empty world. Entities take slots in the order of the file. An error gives the file, the
/// line and the entity.
void build_scene(const Scene& scene, const EditTarget& target);

/// Tells the input subsystem which controls move which actions.
void bind_actions(const Scene& scene, const orr_input& input);

} // namespace orrery
