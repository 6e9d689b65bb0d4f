#pragma once

#include <cstddef>

namespace orrery::physics {

/// Starts to fetch a cache line. Without the empty statement, GCC takes a function or a loop that
/// does nothing else for one without effect, and drops it.
[[gnu::always_inline]] inline void prefetch(const void* address) {
    __builtin_prefetch(address);
    asm volatile("");
}

/// The same for all from `first` up to `end`.
[[gnu::always_inline]] inline void prefetch(const void* first, const void* end) {
    const auto* last = static_cast<const std::byte*>(end) - 1;
    for (const auto* line = static_cast<const std::byte*>(first); line < last; line += 64) {
        prefetch(line);
    }
    prefetch(last);
}

} // namespace orrery::physics
