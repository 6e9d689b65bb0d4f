#include "colours.hpp"

#include <bit>

namespace orrery::physics {
namespace {

std::uint32_t colours_of(const ContactGraph& graph, const Object& body) {
    std::uint64_t taken = 0;
    if (body.is_dynamic()) {
        each_member(body, [&](const Object& collider) {
            graph.each_link(collider.entity.slot, [&](const ContactGraph::Link& link) {
                taken |= std::uint64_t{1} << link.colour;
            });
        });
    }
    return static_cast<std::uint32_t>(taken);
}

} // namespace

// Contacts with something immovable take the highest free colour. They are then solved last and
// have the final word, so that a heavy load does not press a body through the floor.
std::uint8_t free_colour(const ContactGraph& graph, const Object& body_a, const Object& body_b) {
    const std::uint32_t free = ~(colours_of(graph, body_a) | colours_of(graph, body_b));
    if (free == 0) {
        return no_colour;
    }
    const bool both_dynamic = body_a.is_dynamic() && body_b.is_dynamic();
    return static_cast<std::uint8_t>(both_dynamic ? std::countr_zero(free)
                                                  : colour_count - 1 - std::countl_zero(free));
}

} // namespace orrery::physics
