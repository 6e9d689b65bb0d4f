#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <type_traits>

namespace orrery::physics {

/// A list on the stack whose unused room costs nothing. It ignores what is added once it is full.
template <class T, std::uint32_t Capacity> class FixedList {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    FixedList() {} // NOLINT(modernize-use-equals-default): that would be deleted.

    void add(const T& value) {
        if (size_ < Capacity) {
            std::construct_at(data() + size_++, value);
        }
    }

    /// Keeps the first `size`.
    void shorten(std::uint32_t size) { size_ = size; }

    [[nodiscard]] std::uint32_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] bool full() const { return size_ == Capacity; }

    T* data() { return room_.values.data(); }
    T* begin() { return data(); }
    T* end() { return data() + size_; }
    T& operator[](std::uint32_t index) { return data()[index]; }
    const T* data() const { return room_.values.data(); }
    const T* begin() const { return data(); }
    const T* end() const { return data() + size_; }
    const T& operator[](std::uint32_t index) const { return data()[index]; }

private:
    union Room {
        Room() {} // NOLINT(modernize-use-equals-default): that would be deleted.
        std::array<T, Capacity> values;
    };

    Room room_;
    std::uint32_t size_ = 0;
};

} // namespace orrery::physics
