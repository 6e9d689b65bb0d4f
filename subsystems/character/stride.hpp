// One character's tick, worked out without writing anything.
#pragma once

#include "surroundings.hpp"

#include <vector>

namespace orrery::character {

struct BodyPush {
    Entity body;
    Push push;
};

struct Stride {
    Character character;
    Velocity velocity; ///< With which the physics step makes the move.
    std::vector<BodyPush> forces;
    BodyPush weight; ///< With no body unless the ground is dynamic.
};

Stride plan_stride(const Surroundings& around, Vec3 gravity);

} // namespace orrery::character
