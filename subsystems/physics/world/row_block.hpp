#pragma once

#include <orrery/table.hpp>

#include <bit>
#include <cstdint>
#include <type_traits>

namespace orrery::physics {

inline constexpr std::uint32_t block_size = ORR_BLOCK_ROWS;

/// Visits the numbers of the bits that are set, from the lowest.
template <class Visit> void each_bit(std::uint64_t mask, const Visit& visit) {
    for (; mask != 0; mask &= mask - 1) {
        visit(static_cast<std::uint32_t>(std::countr_zero(mask)));
    }
}

/// The 64 rows of one block of a table. Unless `T` is const they are open for writing: make it on
/// the simulation thread, and then write them on any.
template <class T> class RowBlock {
public:
    RowBlock() = default;

    RowBlock(const Read<std::remove_const_t<T>>& table, std::uint32_t block) {
        const orr_state& state = table.world().abi();
        const std::uint32_t first = block * block_size;
        orr_query query{{{table.table(), std::is_const_v<T> ? ORR_TERM_READ : ORR_TERM_WRITE}},
                        1,
                        first,
                        first + block_size};
        orr_view view;
        if (state.next_view(&state, &query, &view)) {
            rows_ = static_cast<T*>(view.rows[0]) + (first - view.first);
            present_ = view.mask[(first - view.first) / block_size];
        }
    }

    [[nodiscard]] std::uint64_t present() const { return present_; }

    /// Takes the row's number in the table. Null if it is absent.
    [[nodiscard]] T* at(std::uint32_t row) const {
        return (present_ >> (row % block_size) & 1U) != 0 ? rows_ + row % block_size : nullptr;
    }

private:
    T* rows_ = nullptr;
    std::uint64_t present_ = 0;
};

} // namespace orrery::physics
