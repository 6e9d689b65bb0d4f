// An entity is in the layer that its own `layer` names, or else in its parent's.
#pragma once

#include <orrery/world.hpp>

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::studio {

/// Empty for none. The text ends at the next edit or tick.
std::string_view layer_of(World world, Entity entity);

bool is_in_layers(World world, Entity entity, const std::set<std::string>& layers);

/// In order of slot. It takes no time if `layers` is empty.
std::vector<Entity> entities_in_layers(World world, const std::set<std::string>& layers);

} // namespace orrery::studio
