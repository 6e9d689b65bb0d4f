#pragma once

#include "contacts.hpp"
#include "lanes.hpp"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace orrery::physics {

/// The contacts that one batch solves side by side. Unused lanes are null, and come last.
using ContactGroup = std::array<const Contact*, lane_count>;

/// Sorts contacts into colours, within which no two share a dynamic body. The contacts of a colour
/// can then be solved in any order, in any lanes and on any threads, with the same result.
class Colouring {
public:
    /// The colours depend only on the order of `contacts`. `body_count` is above every body's
    /// index.
    void assign(std::span<const Contact* const> contacts, std::size_t body_count);

    [[nodiscard]] std::span<const ContactGroup> groups() const { return groups_; }

    /// The runs of groups that are one colour each, in the order in which to solve them.
    [[nodiscard]] std::span<const orr_run> colours() const { return colours_; }

    /// The groups for which no colour was left. Each has one contact, and they must go one by one.
    [[nodiscard]] orr_run overflow() const { return overflow_; }

private:
    static constexpr std::size_t colour_count = 32;

    std::size_t take_colour(const Contact& contact);
    void form_groups();

    std::vector<std::uint32_t> taken_; ///< For each body, a bit for each colour that it is in.

    /// By colour and then by number of points, so that the lanes of a group have equal work.
    std::array<std::array<std::vector<const Contact*>, max_manifold_points>, colour_count> members_;
    std::vector<const Contact*> uncoloured_;

    std::vector<ContactGroup> groups_;
    std::vector<orr_run> colours_;
    orr_run overflow_{};
};

} // namespace orrery::physics
