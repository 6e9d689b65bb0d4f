// Seeded input for the property tests.
#pragma once

#include <orrery/math.hpp>
#include <orrery/random.hpp>

#include <cstdint>
#include <cstdlib>
#include <string>

namespace orrery::physics {

inline std::uint32_t fuzz_operations() {
    const char* text = std::getenv("ORRERY_FUZZ_OPS");
    return text != nullptr ? static_cast<std::uint32_t>(std::stoul(text)) : 5000;
}

class Draws : public Random {
public:
    explicit Draws(std::uint64_t seed) : Random(seed, "physics tests", 0, 0) {}

    Vec3 vector(float low, float high) {
        return {between(low, high), between(low, high), between(low, high)};
    }

    Quat rotation() {
        return normalize(Quat{between(-1, 1), between(-1, 1), between(-1, 1), between(-1, 1)});
    }
};

} // namespace orrery::physics
