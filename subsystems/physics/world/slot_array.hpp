#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace orrery::physics {

/// A value for each entity slot or row number. Values never move, and stretches that are never
/// written take no memory.
template <class T> class SlotArray {
public:
    /// Makes a default value if the slot has none yet.
    T& operator[](std::uint32_t slot) {
        const std::uint32_t page = slot / page_size;
        if (page >= pages_.size()) {
            pages_.resize(page + 1);
        }
        if (!pages_[page]) {
            pages_[page] = std::make_unique<std::array<T, page_size>>();
        }
        return (*pages_[page])[slot % page_size];
    }

    /// For a slot whose stretch has been written. Any thread.
    T& existing(std::uint32_t slot) { return (*pages_[slot / page_size])[slot % page_size]; }

    /// A slot that was never written reads as the default value.
    [[nodiscard]] const T& at(std::uint32_t slot) const {
        const std::uint32_t page = slot / page_size;
        return page < pages_.size() && pages_[page] ? (*pages_[page])[slot % page_size] : absent_;
    }

private:
    static constexpr std::uint32_t page_size = 64;

    std::vector<std::unique_ptr<std::array<T, page_size>>> pages_;
    T absent_{};
};

} // namespace orrery::physics
