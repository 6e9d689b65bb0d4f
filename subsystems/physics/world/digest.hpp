#pragma once

#include <orrery/abi/random.h>

#include <array>
#include <bit>
#include <cstdint>

namespace orrery::physics {

/// Mixes every bit of a row into `state`.
template <class Row> std::uint64_t digest(const Row& row, std::uint64_t state = 0) {
    using Words = std::array<std::uint32_t, sizeof(Row) / sizeof(std::uint32_t)>;
    const auto words = std::bit_cast<Words>(row);
    for (std::size_t i = 0; i < words.size(); i += 2) {
        const std::uint64_t high = i + 1 < words.size() ? words[i + 1] : 0;
        state = orr_splitmix64(state, high << 32U | words[i]);
    }
    return state;
}

} // namespace orrery::physics
