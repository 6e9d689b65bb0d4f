// Colliders that have a say in their contacts.
#pragma once

#include <orrery/line_layer.hpp>
#include <orrery/physics.hpp>
#include <orrery/plugin.hpp>

#include <vector>

namespace playground {

/// The collider's surface slides along its own +X.
struct Belt {
    float speed = 1;
};
ORRERY_COMPONENT(Belt, "playground_belt", speed);

/// The collider stops only what comes down on its own +Y side.
struct OneWay {
    float steepest = 0.8F; ///< A contact that leans farther from +Y, in radians, stops nothing.
};
ORRERY_COMPONENT(OneWay, "playground_one_way", (steepest, .min = 0, .max = 1.57));

/// Runs belts and one-way platforms, and draws the line layer "belts".
class Surfaces {
public:
    explicit Surfaces(orrery::Setup& setup);

private:
    [[nodiscard]] orrery::Vec3 velocity_of(orrery::Entity belt) const;
    void let_through(orrery::HookedContact& contact) const;
    void draw_arrows(std::vector<orrery::Line>& lines) const;

    orrery::World world_;
    orrery::Read<orrery::Transform> transforms_;
    orrery::Read<Belt> belts_;
    orrery::Read<OneWay> platforms_;
    orrery::PhysicsHook belt_hook_;
    orrery::PhysicsHook platform_hook_;
    orrery::LineLayer arrows_;
};

} // namespace playground
