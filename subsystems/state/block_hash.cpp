#include "block_hash.hpp"

#include <array>
#include <bit>

#ifdef __x86_64__
#include <xxh_x86dispatch.h>
#else
#include <xxhash.h>
#endif

namespace orrery::state {

static_assert(std::endian::native == std::endian::little, "hashes are of little-endian rows");

std::uint64_t hash_bytes(std::span<const std::byte> bytes) {
    const std::uint64_t hash = XXH3_64bits(bytes.data(), bytes.size());
#ifdef __x86_64__
    // xxHash 0.8.1 leaves the upper halves of the vector registers dirty, which slows SSE code.
    if (__builtin_cpu_supports("avx")) {
        asm volatile("vzeroupper");
    }
#endif
    return hash;
}

std::uint64_t hash_block(std::uint64_t seed, std::uint64_t mask, std::span<const std::byte> rows) {
    if (mask == 0) {
        return 0;
    }
    const std::array words{mask, hash_bytes(rows)};
    return XXH3_64bits_withSeed(words.data(), sizeof words, seed);
}

} // namespace orrery::state
