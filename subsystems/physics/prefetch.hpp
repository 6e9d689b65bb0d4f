#pragma once

#include <cstddef>

namespace orrery::physics {

/// Starts to fetch the cache lines from `first` up to `end`. Unless it is inlined first, GCC takes
/// it for a function without effect and drops the call.
[[gnu::always_inline]] inline void prefetch(const void* first, const void* end) {
    for (const auto* line = static_cast<const std::byte*>(first); line < end; line += 64) {
        __builtin_prefetch(line);
    }
}

} // namespace orrery::physics
