#include "shared_rows.hpp"

#include "table_roles.hpp"

#include <algorithm>
#include <cstring>

namespace orrery::studio {
namespace {

constexpr std::size_t rows_a_slice = 1000;

void note(std::vector<std::byte>& differences, const std::byte* one, const std::byte* other,
          std::size_t size) {
    if (size == 0 || std::memcmp(one, other, size) == 0) {
        return;
    }
    differences.resize(size);
    for (std::size_t index = 0; index < size; ++index) {
        differences[index] |= one[index] ^ other[index];
    }
}

} // namespace

void SharedRows::restart() {
    finding_.clear();
    next_ = 0;
    is_first_pass_ = true;
}

void SharedRows::go_on(World world, const std::vector<TableInfo>& components,
                       const std::vector<Entity>& entities, Entity primary) {
    const WorldReader reader(world);
    std::vector<std::uint32_t> slots;
    for (const std::size_t end = std::min(next_ + rows_a_slice, entities.size()); next_ < end;
         ++next_) {
        if (world.alive(entities[next_])) {
            slots.push_back(entities[next_].slot);
        }
    }
    for (const TableInfo& table : components) {
        const std::byte* own = reader.row(table, primary.slot);
        if (own == nullptr && !is_heading(table)) {
            continue;
        }
        const orr_layout& layout = *table.schema->layout;
        const auto or_defaults = [&](const std::byte* row) {
            return row != nullptr ? row : static_cast<const std::byte*>(layout.defaults);
        };
        Finding& finding = finding_[table.id];
        for (const std::uint32_t slot : slots) {
            const std::byte* row = reader.row(table, slot);
            finding.is_shared = finding.is_shared && (row == nullptr) == (own == nullptr);
            note(finding.differences, or_defaults(own), or_defaults(row), layout.size);
        }
    }

    const bool is_over = next_ >= entities.size();
    if (is_over || is_first_pass_) {
        known_ = finding_;
    }
    if (is_over) {
        restart();
        is_first_pass_ = false;
    }
}

bool SharedRows::is_shared(const TableInfo& table) const {
    const auto found = known_.find(table.id);
    return found == known_.end() || found->second.is_shared;
}

std::span<const std::byte> SharedRows::differences(const TableInfo& table) const {
    const auto found = known_.find(table.id);
    // A reload may have given the row another size since the last whole pass.
    if (found == known_.end() || found->second.differences.size() != table.schema->layout->size) {
        return {};
    }
    return found->second.differences;
}

} // namespace orrery::studio
