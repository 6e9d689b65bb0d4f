#pragma once

#include "slot_array.hpp"
#include "tables.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace orrery::physics {

/// The contact table, with an index by slot that it keeps in step.
class ContactGraph {
public:
    struct Link {
        std::uint32_t other = 0; ///< The slot at the far end.
        std::uint32_t row = 0;
    };

    explicit ContactGraph(Write<ContactRecord> table) : table_(table) {}

    /// Rebuilds the index if the table may have changed since `cursor`, as it does in a restore.
    void load(std::uint64_t cursor);

    /// In ascending order of `other`. Any thread.
    [[nodiscard]] std::span<const Link> links(std::uint32_t slot) const { return links_.at(slot); }

    /// Adds a contact without force in the lowest free row, and returns that.
    std::uint32_t add(Entity a, Entity b);

    void remove(std::uint32_t slot, Link link);

    /// Opens a row for writing.
    [[nodiscard]] ContactRecord& edit(std::uint32_t row) const { return *table_.edit_at(row); }

private:
    Write<ContactRecord> table_;
    SlotArray<std::vector<Link>> links_;
};

} // namespace orrery::physics
