#include "batch_memory.hpp"

#include <bit>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace orrery::physics {

// Room that is never touched costs nothing, so it grows by doubling.
std::byte* BatchMemory::reserve(std::size_t bytes) {
    constexpr std::size_t huge_page = std::size_t{2} << 20U;
    if (bytes > capacity_) {
        const std::size_t capacity = std::bit_ceil(bytes);
        const bool huge = capacity >= huge_page;
        bytes_.reset(static_cast<std::byte*>(std::aligned_alloc(huge ? huge_page : 64, capacity)));
        capacity_ = bytes_ != nullptr ? capacity : 0;
        if (bytes_ == nullptr) {
            throw std::bad_alloc();
        }
#ifdef __linux__
        if (huge) {
            madvise(bytes_.get(), capacity, MADV_HUGEPAGE);
        }
#endif
    }
    return bytes_.get();
}

} // namespace orrery::physics
