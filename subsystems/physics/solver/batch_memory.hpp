#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>

namespace orrery::physics {

/// Bytes that are filled anew on each tick. When there are many, they lie in huge pages.
class BatchMemory {
public:
    /// Aligned to 64. What it held is lost.
    std::byte* reserve(std::size_t bytes);

private:
    struct Free {
        void operator()(std::byte* bytes) const { std::free(bytes); }
    };

    std::unique_ptr<std::byte, Free> bytes_;
    std::size_t capacity_ = 0;
};

} // namespace orrery::physics
