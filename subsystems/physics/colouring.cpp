#include "colouring.hpp"

#include <bit>

namespace orrery::physics {

void Colouring::assign(std::span<const Contact* const> contacts, std::size_t body_count) {
    taken_.assign(body_count, 0);
    for (const Contact* contact : contacts) {
        const std::size_t colour = take_colour(*contact);
        if (colour < colour_count) {
            members_[colour][max_manifold_points - contact->manifold.count].push_back(contact);
        } else {
            uncoloured_.push_back(contact);
        }
    }
    form_groups();
}

/// Contacts with something immovable take the highest free colour. They are then solved last and
/// have the final word, so that a heavy load does not press a body through the floor.
std::size_t Colouring::take_colour(const Contact& contact) {
    std::uint32_t unused = 0;
    std::uint32_t& taken_a = contact.a->is_dynamic() ? taken_[contact.a->index] : unused;
    std::uint32_t& taken_b = contact.b->is_dynamic() ? taken_[contact.b->index] : unused;
    const std::uint32_t free = ~(taken_a | taken_b);
    if (free == 0) {
        return colour_count;
    }

    const bool both_dynamic = contact.a->is_dynamic() && contact.b->is_dynamic();
    const std::size_t colour =
        both_dynamic ? std::countr_zero(free) : colour_count - 1 - std::countl_zero(free);
    taken_a |= 1U << colour;
    taken_b |= 1U << colour;
    return colour;
}

void Colouring::form_groups() {
    const auto group_count = [this] { return static_cast<std::uint32_t>(groups_.size()); };
    groups_.clear();
    colours_.clear();

    for (const Contact* contact : uncoloured_) {
        groups_.push_back({contact});
    }
    overflow_ = {0, group_count()};
    uncoloured_.clear();

    for (auto& colour : members_) {
        const std::uint32_t first = group_count();
        std::size_t placed = 0;
        for (std::vector<const Contact*>& contacts : colour) {
            for (const Contact* contact : contacts) {
                if (placed % lane_count == 0) {
                    groups_.emplace_back();
                }
                groups_.back()[placed++ % lane_count] = contact;
            }
            contacts.clear();
        }
        if (placed > 0) {
            colours_.push_back({first, group_count() - first});
        }
    }
}

} // namespace orrery::physics
