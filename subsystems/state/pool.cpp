#include "pool.hpp"

#include <algorithm>
#include <bit>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace orrery::state {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t huge_page = std::size_t{2} << 20U;

std::byte* allocate_slab(std::size_t bytes) {
    auto* slab = static_cast<std::byte*>(
        std::aligned_alloc(bytes == huge_page ? huge_page : cache_line, bytes));
    if (slab == nullptr) {
        throw std::bad_alloc();
    }
#ifdef __linux__
    if (bytes == huge_page) {
        madvise(slab, bytes, MADV_HUGEPAGE);
    }
#endif
    return slab;
}

} // namespace

Pool::Pool(std::size_t cell_bytes) : cell_bytes_(std::max<std::size_t>(cell_bytes, 16)) {}

std::byte* Pool::take_fresh() {
    if (slab_used_ + cell_bytes_ > slab_bytes_) {
        // Slabs grow, so that a small table stays small and a large one gets huge pages.
        const std::size_t smallest = std::bit_ceil(4 * cell_bytes_);
        const std::size_t bytes = std::clamp(4 * slab_bytes_, smallest, huge_page);
        slabs_.emplace_back(allocate_slab(bytes));
        slab_bytes_ = bytes;
        slab_used_ = 0;
    }
    std::byte* cell = slabs_.back().get() + slab_used_;
    slab_used_ += cell_bytes_;
    return cell;
}

} // namespace orrery::state
