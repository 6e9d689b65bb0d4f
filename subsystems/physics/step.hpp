#pragma once

#include <orrery/math.hpp>

#include <cstdint>

namespace orrery::physics {

/// Colliders this close have a contact even at rest, so that a push cannot take them by surprise.
inline constexpr float contact_margin = 0.02F;

inline constexpr float most_friction = 1000;

/// What holds for the whole of one tick.
struct Step {
    float dt = 0;
    std::uint32_t substeps = 1;
    Vec3 gravity;
    Vec3 bounds;
    float hit_speed = 0;
    bool sleep = false;

    [[nodiscard]] float substep_dt() const { return dt / static_cast<float>(substeps); }

    friend bool operator==(const Step&, const Step&) = default;
};

} // namespace orrery::physics
