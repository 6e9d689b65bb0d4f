// What a capsule stands on, and how that moves.
#pragma once

#include "surroundings.hpp"

#include <optional>

namespace orrery::character {

enum class Footing {
    steep,
    firm,
    wedged ///< The surface is steep, but the capsule cannot slide down it.
};

struct Ground {
    Touch touch;
    Vec3 place;       ///< Where the capsule rests on it.
    Vec3 normal;      ///< On the edge of a step, that of its tread.
    float height = 0; ///< Of the tread, along the character's up.
    Footing footing = Footing::steep;

    [[nodiscard]] bool holds() const { return footing != Footing::steep; }
};

/// Lowers the capsule by up to `reach`.
std::optional<Ground> find_ground(const Surroundings& around, Vec3 from, float reach);

/// The velocity that keeps a point on the ground for this whole tick, however the ground turns.
Velocity motion_of(const Surroundings& around, const Ground& ground);

} // namespace orrery::character
