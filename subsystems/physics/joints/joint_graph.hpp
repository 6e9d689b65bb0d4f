#pragma once

#include "world/objects.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace orrery::physics {

/// Mirrors which entities the joints' records join. It never writes a table.
class JointGraph {
public:
    /// A joint, as one of its ends sees it.
    struct Link {
        std::uint32_t joint = 0; ///< Its slot.
        Entity own;
        Entity other;
        bool collide = false;
    };

    JointGraph(const Tables& tables, const Objects& objects)
        : tables_(&tables), objects_(&objects) {}

    /// Rereads what may have changed since `cursor`. Returns the slots in which a joint differs
    /// from its record, in ascending order.
    std::vector<std::uint32_t> refresh(std::uint64_t cursor);

    /// Takes in a record that was written, or null for one that was erased.
    void mirror(std::uint32_t slot, const JointRecord* record);

    [[nodiscard]] bool empty() const { return count_ == 0; }

    /// Of any entity that is or was in the slot, in an order that depends on history.
    [[nodiscard]] std::span<const Link> links(std::uint32_t slot) const { return links_.at(slot); }

    /// Visits the links of a body and of its parts. Any thread.
    template <class Visit> void each_link(const Object& body, const Visit& visit) const {
        each_member(body, [&](const Object& member) {
            for (const Link& link : links(member.entity.slot)) {
                if (link.own == member.entity) {
                    visit(link);
                }
            }
        });
    }

    /// Whether a joint lets two colliders pass through each other. Any thread.
    [[nodiscard]] bool excuses(const Object& a, const Object& b) const {
        return !empty() && joins(objects_->body_of(a), objects_->body_of(b));
    }

private:
    struct Edge {
        Entity body;
        Entity base;
        bool collide = false;
        bool exists = false;

        friend bool operator==(const Edge&, const Edge&) = default;
    };

    void read_block(std::uint32_t block, std::vector<std::uint32_t>& differing);
    [[nodiscard]] bool joins(const Object& a, const Object& b) const;

    const Tables* tables_;
    const Objects* objects_;
    SlotArray<Edge> edges_;              ///< By the joint's slot.
    SlotArray<std::uint64_t> recorded_;  ///< For each block, the slots that have an edge.
    SlotArray<std::vector<Link>> links_; ///< By the end's slot.
    std::size_t count_ = 0;
};

} // namespace orrery::physics
