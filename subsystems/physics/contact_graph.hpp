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

    /// Mends the index where the table has changed since `cursor`, as it does in a restore.
    void load(std::uint64_t cursor);

    /// In ascending order of `other`. Any thread.
    [[nodiscard]] std::span<const Link> links(std::uint32_t slot) const { return links_.at(slot); }

    /// Adds a contact without force in the lowest free row, and returns that.
    std::uint32_t add(Entity a, Entity b);

    void remove(std::uint32_t row);

    /// Opens a row for writing.
    [[nodiscard]] ContactRecord& edit(std::uint32_t row) const { return *table_.edit_at(row); }

private:
    /// The two slots of a row. They are equal if the row is absent.
    struct Ends {
        std::uint32_t a = 0;
        std::uint32_t b = 0;

        friend bool operator==(Ends, Ends) = default;
    };

    void link(std::uint32_t row, Ends ends);
    void unlink(std::uint32_t row);

    Write<ContactRecord> table_;
    SlotArray<Ends> ends_; ///< By row.
    SlotArray<std::vector<Link>> links_;
};

} // namespace orrery::physics
