#pragma once

#include <orrery/abi/random.h>
#include <orrery/error.hpp>

#include <cstdint>
#include <string_view>

namespace orrery {

/// The draws of one seed, stream, tick and key, in order. Make one where it is needed, and never
/// keep it past its system.
///
/// C++ leaves the order of a function's arguments, and of an operator's, to the compiler. Draw in
/// separate statements or inside braces: `Vec3{random.unit(), random.unit(), 0}`.
class Random {
public:
    Random(std::uint64_t seed, std::string_view stream, std::uint64_t tick, std::uint64_t key)
        : state_(orr_random_state(seed, to_abi(stream), tick, key)) {}

    std::uint64_t bits() { return orr_splitmix64(state_, index_++); }

    /// From 0 up to, and never, 1.
    float unit() { return orr_random_unit(bits()); }

    float between(float low, float high) { return low + (high - low) * unit(); }

    /// From 0 up to, and never, `bound`.
    std::uint32_t below(std::uint32_t bound) { return orr_random_below(bits(), bound); }

private:
    std::uint64_t state_;
    std::uint64_t index_ = 0;
};

} // namespace orrery
