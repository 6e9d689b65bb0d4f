// How characters bear on the dynamic bodies that they stand on.
#pragma once

#include "stride.hpp"

#include <span>

namespace orrery::character {

/// The weight of all the characters on a body, around its centre of mass.
struct Burden {
    Vec3 force;
    Vec3 torque;
};
ORRERY_TABLE(Burden, "character_burden", ORR_TABLE_COMPONENT, ORR_TABLE_WORKING, force, torque);

/// To the solver a character has infinite mass, and would drive its ground through the floor. So
/// one hook takes that contact away, and another adds the weight. Unlike an applied force, the
/// hook's lets the body fall asleep.
class Weights {
public:
    Weights(World world, Physics physics);

    void declare(Access& access) const {
        burdens_.declare(access);
        bodies_.declare(access);
    }

    /// Replaces the last tick's burdens, and wakes the bodies whose burden changed.
    void update(std::span<const Stride> strides) const;

private:
    [[nodiscard]] bool is_ground(const HookedContact& contact) const;

    Physics physics_;
    Write<Burden> burdens_;
    Read<Character> characters_;
    Read<Parent> parents_;
    Read<Body> bodies_;
    PhysicsHook footing_;
    PhysicsHook weight_;
};

} // namespace orrery::character
