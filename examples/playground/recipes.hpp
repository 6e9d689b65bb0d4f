#pragma once

#include <orrery/resources.hpp>

namespace playground {

/// Adds three generators. Their results reach the simulation, so they use only exact arithmetic.
///
///   recipe:hills?seed=N    a height field from 0 to 1: a valley with bumps
///   recipe:rock?seed=N     a model of a lump about a metre wide, for a hull
///   recipe:bowl            a model of a bowl of radius one, standing on the origin, for a mesh
void add_recipes(orrery::Resources resources);

} // namespace playground
