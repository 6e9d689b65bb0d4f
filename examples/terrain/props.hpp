#pragma once

#include <orrery/model.hpp>
#include <orrery/resources.hpp>

namespace terrain {

/// The recipe `terrain_prop?kind=`: a pine, an oak, a maple, a rock, reeds, flowers or a fish.
const orr_model* make_prop(const orrery::Load& load);

} // namespace terrain
