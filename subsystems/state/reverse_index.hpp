#pragma once

#include "table.hpp"

#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

namespace orrery::state {

/// Finds the rows of a table of 8-byte rows by their value. It is derived data.
class ReverseIndex {
public:
    ReverseIndex(const Table& table, const Ledger& ledger) : table_(&table), ledger_(&ledger) {}

    /// Catches up with the table.
    void refresh();

    /// For a table of which `refresh(row)` hears each change that a scope makes.
    void refresh_once_a_scope() {
        if (cursor_ != ledger_->epoch) {
            refresh();
        }
    }

    /// Catches up with one row only.
    void refresh(std::uint32_t row);

    /// In ascending order, as of the last refresh.
    [[nodiscard]] std::vector<std::uint32_t> rows_with(std::uint64_t value) const;

    void clear();

private:
    const Table* table_;
    const Ledger* ledger_;
    std::uint64_t cursor_ = 0;
    std::map<std::uint32_t, std::uint64_t> values_;
    std::set<std::pair<std::uint64_t, std::uint32_t>> rows_;
};

} // namespace orrery::state
