#pragma once

#include <orrery/physics.hpp>
#include <orrery/plugin.hpp>

namespace playground {

/// On an upright box that is a sensor: still water up to its top.
struct Water {
    float density = 1000;
    float drag = 3; ///< The share of its speed that a body as dense as the water loses a second.
};
ORRERY_COMPONENT(Water, "playground_water", (density, .above = 0), (drag, .min = 0));

/// A body has it while its own collider is in the water, so the hook costs dry bodies nothing.
struct Wet {
    orrery::Entity water;
};
ORRERY_COMPONENT(Wet, "playground_wet", water);

/// Lifts and slows wet bodies. A box counts as it is, and any other shape as a ball of its volume.
class Buoyancy {
public:
    explicit Buoyancy(orrery::Setup& setup);

private:
    void push(float seconds, orrery::SubstepBody& body) const;

    orrery::World world_;
    orrery::Read<orrery::Transform> transforms_;
    orrery::Read<orrery::Collider> colliders_;
    orrery::Read<orrery::PhysicsSettings> settings_;
    orrery::Read<Water> waters_;
    orrery::Read<Wet> wet_;
    orrery::PhysicsHook hook_;
};

} // namespace playground
