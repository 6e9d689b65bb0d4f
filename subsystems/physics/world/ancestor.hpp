#pragma once

#include "tables.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace orrery::physics {

/// What a collider took from one of its ancestors. A level's thousands of walls are then not read
/// again merely because something in a slot near their parent's has moved.
class Ancestor {
public:
    Ancestor(const Tables& tables, std::uint32_t slot)
        : entity_(tables.world.entity_at(slot)), slot_(slot),
          may_move_(tables.bodies.at(slot) != nullptr || tables.velocities.at(slot) != nullptr) {
        if (const Parent* parent = tables.parents.at(slot)) {
            parent_ = parent->entity;
        }
        const Transform* transform = tables.transforms.at(slot);
        transform_ = std::bit_cast<Bytes>(transform != nullptr ? *transform : Transform{});
    }

    [[nodiscard]] std::uint32_t slot() const { return slot_; }

    /// One that can move always counts, as a step moves its descendants' objects along with it.
    [[nodiscard]] bool may_differ(const Tables& tables) const {
        return may_move_ || Ancestor(tables, slot_) != *this;
    }

private:
    using Bytes = std::array<std::byte, sizeof(Transform)>;

    bool operator==(const Ancestor&) const = default;

    Entity entity_;
    Entity parent_;
    Bytes transform_{};
    std::uint32_t slot_;
    bool may_move_;
};

} // namespace orrery::physics
