// No two contacts of one colour share a dynamic body, so a colour can be solved in any order, in
// any lanes and on any threads, with the same result. A contact keeps its colour while it lasts.
#pragma once

#include "contact_graph.hpp"
#include "world/object.hpp"

#include <cstdint>

namespace orrery::physics {

inline constexpr std::uint8_t colour_count = 32;

/// That of a sensor's contact, and of one for which no colour was left.
inline constexpr std::uint8_t no_colour = colour_count;

/// A colour that neither of two bodies has yet.
std::uint8_t free_colour(const ContactGraph& graph, const Object& body_a, const Object& body_b);

} // namespace orrery::physics
