#pragma once

#include <orrery/table.hpp>

#include <cstdint>

namespace orrery::renderer {

/// Looks up rows in ascending order, with one call for each page in place of one for each row.
template <class T> class RowCursor {
public:
    explicit RowCursor(const Read<T>& table)
        : state_(&table.world().abi()),
          query_{{{table.table(), ORR_TERM_READ}}, 1, 0, ORR_MAX_ROWS} {}

    /// Null if the row is absent. `row` must not be below the last one asked for.
    [[nodiscard]] const T* at(std::uint32_t row) {
        while (row >= view_.first + view_.count) {
            if (ended_ || !state_->next_view(state_, &query_, &view_)) {
                ended_ = true;
                view_.first = view_.count = 0;
                return nullptr;
            }
        }
        const std::uint32_t index = row - view_.first;
        const bool present =
            row >= view_.first && ((view_.mask[index / 64] >> index % 64) & 1U) != 0;
        return present ? static_cast<const T*>(view_.rows[0]) + index : nullptr;
    }

private:
    const orr_state* state_;
    orr_query query_;
    orr_view view_{};
    bool ended_ = false;
};

} // namespace orrery::renderer
