/// Seeded random draws. A draw is a pure function of its arguments, so there is no cursor to race
/// on.
#ifndef ORRERY_ABI_RANDOM_H
#define ORRERY_ABI_RANDOM_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

/// Output number `index` of Steele, Lea and Flood's SplitMix64 generator, started at `state`.
static inline uint64_t orr_splitmix64(uint64_t state, uint64_t index) {
    uint64_t bits = state + (index + 1) * 0x9e3779b97f4a7c15ULL;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9ULL;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebULL;
    return bits ^ (bits >> 31U);
}

/// The state whose outputs, through `orr_splitmix64`, are the draws of one stream, tick and key.
static inline uint64_t orr_random_state(uint64_t seed, orr_str stream, uint64_t tick,
                                        uint64_t key) {
    uint64_t state = orr_splitmix64(seed, stream.size);
    for (uint64_t i = 0; i < stream.size; ++i) {
        state = orr_splitmix64(state, (uint8_t)stream.data[i]);
    }
    return orr_splitmix64(orr_splitmix64(state, tick), key);
}

/// From 0 up to, and never, 1.
static inline float orr_random_unit(uint64_t bits) {
    return (float)(bits >> 40U) * 0x1p-24F;
}

/// From 0 up to, and never, `bound`. No value is favoured by more than one part in 2^32.
static inline uint32_t orr_random_below(uint64_t bits, uint32_t bound) {
    const uint64_t low = (bits & 0xffffffffU) * bound;
    return (uint32_t)(((bits >> 32U) * bound + (low >> 32U)) >> 32U);
}

ORR_END_C
#endif
