// What the tables ask for, body by body.
#pragma once

#include "tables.hpp"

#include <vector>

namespace orrery::bullet {

enum class Mobility : std::uint8_t { fixed, kinematic, dynamic };

struct PartPlan {
    Entity entity;
    Collider collider;
    Transform place; ///< Along the body's axes, at the world's scale.
};

/// A body, or a collider that is part of none.
struct BodyPlan {
    Entity entity;
    Entity root; ///< Its topmost ancestor, or itself.
    Mobility mobility = Mobility::fixed;
    bool disabled = false; ///< It is outside `physics.bounds`.
    Body settings;
    std::vector<PartPlan> parts;

    /// These two are in the world's frame.
    Transform pose;
    Velocity velocity;
};

/// Fills `plans` by slot. One without an entity stands for nothing.
void read_plans(const Tables& tables, std::vector<BodyPlan>& plans);

/// Whether they differ in no more than pose and velocity.
bool same_build(const BodyPlan& a, const BodyPlan& b);

/// Moves a transform by a velocity in its parent's frame.
void glide(Transform& transform, const Velocity& velocity, double seconds);

inline bool is_moving(const Velocity& velocity) {
    return velocity.linear != Vec3{} || velocity.angular != Vec3{};
}

} // namespace orrery::bullet
