// The hashes that <orrery/abi/state_control.h> specifies.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace orrery::state {

std::uint64_t hash_bytes(std::span<const std::byte> bytes);

/// `seed` is the hash of the table's name plus the block's number.
std::uint64_t hash_block(std::uint64_t seed, std::uint64_t mask, std::span<const std::byte> rows);

} // namespace orrery::state
