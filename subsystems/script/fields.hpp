// Reads any field into Lua, and writes it from Lua, by its schema.
#pragma once

#include "catalogue.hpp"
#include "rows.hpp"

#include <cstddef>
#include <cstdint>

namespace orrery::script {

class Runtime;

/// Pushes a copy of what lies at `bytes`.
void push_plain(Runtime& runtime, const Place& place, const std::byte* bytes);

/// Pushes a plain value, or a reference for what has parts, from an open row.
void push_live(Runtime& runtime, const Place& place, std::uint32_t row, std::uint32_t offset);

/// The same for an element of an array, counted from 0. Those of an immutable array are copies.
void push_element(Runtime& runtime, const Place& array, std::uint32_t row, std::uint32_t offset,
                  std::uint32_t index);

std::uint32_t array_length(Runtime& runtime, const Place& array, const std::byte* bytes);

/// Where a write goes: an open row, or else memory of the caller's.
struct Destination {
    std::uint32_t row = Rows::absent;
    std::byte* memory = nullptr;
    std::uint32_t offset = 0;

    [[nodiscard]] Destination operator+(std::uint32_t more) const {
        return {row, memory, offset + more};
    }
};

/// Sets a place to the value at `index`. A table sets the fields that it names.
void write_field(Runtime& runtime, const Place& place, Destination to, int index);

/// Sets the field of a struct, or the part of a vector, that the key at `key` names.
void write_member(Runtime& runtime, const Place& place, Destination to, int key, int value);

/// Sets an element of an array, counted from 0. One past the last makes the array longer, and nil
/// in the last makes it shorter.
void write_element(Runtime& runtime, const Place& array, Destination to, std::uint32_t element,
                   int index);

/// Stores a number in a float or a double. Throws if it is not finite or is out of range.
void store_real(const Place& place, std::byte* bytes, double number);

/// Scales it to length one. Throws if it has none.
Quat unit_rotation(Quat rotation, std::string_view what);

} // namespace orrery::script
