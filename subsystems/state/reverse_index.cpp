#include "reverse_index.hpp"

#include <cstring>

namespace orrery::state {

void ReverseIndex::refresh() {
    const PageTree& pages = table_->pages();
    for (std::uint32_t page = pages.next_changed(0, cursor_); page != no_page;
         page = pages.next_changed(page + 1, cursor_)) {
        const orr_run run{page << pages.page_shift(), pages.page_rows()};
        for (auto known = values_.lower_bound(run.first);
             known != values_.end() && known->first < run.first + run.count;) {
            const std::uint32_t row = (known++)->first;
            if (table_->read(row) == nullptr) {
                refresh(row);
            }
        }
        table_->each_row([&](std::uint32_t row, const std::byte*) { refresh(row); }, run);
    }
    cursor_ = ledger_->epoch;
}

void ReverseIndex::refresh(std::uint32_t row) {
    const std::byte* bytes = table_->read(row);
    std::uint64_t value = 0;
    if (bytes != nullptr) {
        std::memcpy(&value, bytes, sizeof value);
    }

    if (const auto known = values_.find(row); known != values_.end()) {
        if (known->second == value) {
            return;
        }
        rows_.erase({known->second, row});
        values_.erase(known);
    }
    if (value != 0) {
        values_.emplace(row, value);
        rows_.emplace(value, row);
    }
}

std::vector<std::uint32_t> ReverseIndex::rows_with(std::uint64_t value) const {
    std::vector<std::uint32_t> rows;
    for (auto found = rows_.lower_bound({value, 0}); found != rows_.end() && found->first == value;
         ++found) {
        rows.push_back(found->second);
    }
    return rows;
}

void ReverseIndex::clear() {
    cursor_ = 0;
    values_.clear();
    rows_.clear();
}

} // namespace orrery::state
