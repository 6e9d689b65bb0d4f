// What the selected entities have in common, found a slice at a time.
#pragma once

#include "reflection/world_reader.hpp"

#include <map>
#include <span>
#include <vector>

namespace orrery::studio {

class SharedRows {
public:
    /// For another selection.
    void restart();

    /// Once a frame. Compares some more of the entities with the primary, and starts again at the
    /// end.
    void go_on(World world, const std::vector<TableInfo>& components,
               const std::vector<Entity>& entities, Entity primary);

    /// Whether all have it, or all lack it, as far as is known.
    [[nodiscard]] bool is_shared(const TableInfo& table) const;

    /// For each byte of the row, whether some entity has another. An absent row counts as the
    /// defaults. Empty if none differs.
    [[nodiscard]] std::span<const std::byte> differences(const TableInfo& table) const;

private:
    struct Finding {
        bool is_shared = true;
        std::vector<std::byte> differences;
    };

    std::map<orr_table, Finding> known_;
    std::map<orr_table, Finding> finding_;
    std::size_t next_ = 0;
    bool is_first_pass_ = true;
};

} // namespace orrery::studio
