// The rigid-body subsystem and its systems.
#include "physics_interface.hpp"
#include "world/motion.hpp"

#include <orrery/plugin.hpp>

namespace orrery::physics {
namespace {

/// Refuses a body that cannot be simulated, and gives the others the components that they lack.
constexpr auto admit_bodies = [](World world, Query<const Parent, const Body, Entity> children,
                                 Query<const Body, Without<Transform>, Entity> unplaced,
                                 Query<const Body, Without<Velocity>, Entity> unmoving,
                                 Write<Transform> transforms, Write<Velocity> velocities) {
    children.each([&](const Parent& parent, const Body& body, Entity entity) {
        if (body.kind == BodyKind::dynamic && world.alive(parent.entity)) {
            throw error_at(world, entity,
                           "a dynamic body cannot have a parent; remove the parent, or make the "
                           "body kinematic");
        }
    });
    unplaced.each([&](const Body&, Without<Transform>, Entity body) { transforms.attach(body); });
    unmoving.each([&](const Body&, Without<Velocity>, Entity body) { velocities.attach(body); });
};

/// Opens only the transforms that move, so that entities at rest dirty no page.
constexpr auto move_bodiless = [](const Tick& tick, const Velocity& velocity, Without<Body>,
                                  Entity entity, Write<Transform> transforms) {
    if (is_moving(velocity)) {
        if (Transform* transform = transforms.edit_at(entity.slot)) {
            advance(*transform, velocity, tick.dt);
        }
    }
};

class Module {
public:
    using Provides = Interfaces<orr_physics, orr_contact_forces>;

    explicit Module(Setup& setup) : physics_(setup) {
        setup.provide(physics_.abi());
        setup.provide(physics_.forces_abi());
        setup.system("admit_scene", Phase::startup, admit_bodies);
        setup.system("check_scene", Phase::startup, [this] { physics_.check_scene(); },
                     {.after = "admit_scene", .access = physics_.access()});

        setup.system("admit", Phase::physics, admit_bodies, {.before = "step"});
        setup.system("step", Phase::physics, [this] { physics_.step(); },
                     {.access = physics_.access()});
        setup.system("move", Phase::physics, move_bodiless, {.after = "step"});
    }

    void drop_derived() { physics_.drop_derived(); }

private:
    PhysicsInterface physics_;
};

} // namespace
} // namespace orrery::physics

ORRERY_PLUGIN(orrery::physics::Module, "physics", "0.1.0");
