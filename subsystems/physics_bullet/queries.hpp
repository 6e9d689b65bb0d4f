// Rays, casts and overlaps against all colliders. Any thread may ask, while nothing moves.
#pragma once

#include "bodies.hpp"

namespace orrery::bullet {

/// Each gives a hit for every collider that it meets, nearest or deepest first.
std::vector<Hit> hits_of(const Bodies& bodies, const Ray& ray);
std::vector<Hit> hits_of(const Bodies& bodies, Shapes& shapes, const Probe& probe);
std::vector<Hit> overlaps_of(const Bodies& bodies, Shapes& shapes, const Probe& probe);

} // namespace orrery::bullet
