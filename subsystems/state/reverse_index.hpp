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

    /// For a table of which `follow` hears each change that a scope makes.
    void refresh_once_a_scope() {
        if (cursor_ != ledger_->epoch) {
            refresh();
        }
    }

    /// Catches up with these rows, unless the next refresh will find the change anyway.
    void follow(orr_run run) {
        for (std::uint32_t i = 0; cursor_ == ledger_->epoch && i < run.count; ++i) {
            refresh(run.first + i);
        }
    }

    [[nodiscard]] bool has_rows_with(std::uint64_t value) const {
        const auto found = rows_.lower_bound({value, 0});
        return found != rows_.end() && found->first == value;
    }

    /// In ascending order, as of the last refresh.
    [[nodiscard]] std::vector<std::uint32_t> rows_with(std::uint64_t value) const;

    void clear();

private:
    void refresh(std::uint32_t row);

    const Table* table_;
    const Ledger* ledger_;
    std::uint64_t cursor_ = 0;
    std::map<std::uint32_t, std::uint64_t> values_;
    std::set<std::pair<std::uint64_t, std::uint32_t>> rows_;
};

} // namespace orrery::state
