#include "colours.hpp"

#include <bit>

namespace orrery::physics {

std::uint32_t Palette::colours_of(const Object& body) {
    if (!body.is_dynamic()) {
        return 0;
    }
    std::uint64_t& taken = taken_[body.index];
    if (taken == 0) {
        taken = std::uint64_t{1} << no_colour;
        each_member(body, [&](const Object& collider) {
            graph_->each_link(collider.entity.slot, [&](const ContactGraph::Link& link) {
                taken |= std::uint64_t{1} << link.colour;
            });
        });
    }
    return static_cast<std::uint32_t>(taken);
}

// Contacts with something immovable take the highest free colour. They are then solved last and
// have the final word, so that a heavy load does not press a body through the floor.
std::uint8_t Palette::take(const Object& body_a, const Object& body_b) {
    const std::uint32_t free = ~(colours_of(body_a) | colours_of(body_b));
    if (free == 0) {
        return no_colour;
    }

    const bool both_dynamic = body_a.is_dynamic() && body_b.is_dynamic();
    const int colour =
        both_dynamic ? std::countr_zero(free) : colour_count - 1 - std::countl_zero(free);
    for (const Object* body : {&body_a, &body_b}) {
        if (body->is_dynamic()) {
            taken_[body->index] |= std::uint64_t{1} << colour;
        }
    }
    return static_cast<std::uint8_t>(colour);
}

} // namespace orrery::physics
