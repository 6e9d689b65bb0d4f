// A pair with a mesh has several manifolds, which come and go. Each must find its own row again, or
// it would start from the forces of another.
#pragma once

#include "contact_graph.hpp"
#include "shapes/collide.hpp"

#include <array>
#include <cstdint>
#include <span>

namespace orrery::physics {

using Heading = decltype(ContactRecord::heading);

Heading heading_of(Vec3 normal);

/// The cosine of the angle between the two.
float agreement(Heading heading, Vec3 normal);

/// The `ContactRecord::manifold` for each of the manifolds of the slots `a` and `b`: that of the
/// row with the nearest normal, or one that no row has. Any thread.
std::array<std::uint8_t, max_manifolds> number_manifolds(std::span<const Manifold> manifolds,
                                                         const ContactGraph& graph, std::uint32_t a,
                                                         std::uint32_t b);

} // namespace orrery::physics
