// The shape and the colours of the land. Water stands wherever it dips below zero.
#pragma once

#include <orrery/heightfield.hpp>
#include <orrery/model.hpp>
#include <orrery/resources.hpp>

#include <cstdint>

namespace terrain {

double land_height(std::uint64_t seed, double x, double z);

/// The recipe `terrain_land?x=&z=&size=&seed=`, as one chunk's height field and as its model.
const orr_heightfield* make_land_heights(const orrery::Load& load);
const orr_model* make_land_model(const orrery::Load& load);

} // namespace terrain
