// Turns the bytes of rows into values.
#pragma once

#include "field_step.hpp"
#include "value.hpp"

#include <orrery/world.hpp>

#include <cstddef>
#include <cstring>

namespace orrery {

/// A path that is well formed, and leads to nothing in the world as it is now.
class Absent : public Error {
public:
    using Error::Error;
};

template <class T> T load(const std::byte* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

/// The number of elements of an array that lies in `row`.
std::uint32_t array_length(World world, const Place& array, const std::byte* row);

/// Throws `Absent` unless the array has that element.
void check_index(World world, const Place& array, const std::byte* row, std::uint32_t index);

/// The value that `steps` lead to from a place in `row`.
Value read_place(World world, const Place& place, const std::byte* row, Steps steps = {});

} // namespace orrery
