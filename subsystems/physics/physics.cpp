// The rigid-body subsystem: its systems, and the stages of a step.
#include "broadphase.hpp"
#include "contacts.hpp"
#include "matrix.hpp"
#include "motion.hpp"
#include "objects.hpp"
#include "sleep.hpp"
#include "solver.hpp"
#include "tables.hpp"

#include <orrery/plugin.hpp>

#include <algorithm>
#include <memory>
#include <utility>

namespace orrery::physics {
namespace {

/// The schema holds scenes and edits to this, but not a system or a save.
constexpr std::uint32_t most_substeps = 64;

constexpr float most_gravity = 1e6F;

/// All that physics derives from the tables. A new one gives the same results as an old one.
class Simulation {
public:
    Simulation(const Setup& setup, const Tables& tables)
        : host_(setup.abi()), jobs_(setup.jobs()), world_(tables.world), objects_(tables),
          contacts_(tables, jobs_), solver_(jobs_) {}

    void run(const Step& step) {
        stage("load", [&] { objects_.load(step, cursor_, broadphase_); });
        stage("pairs", [&] { broadphase_.update_pairs(jobs_); });
        stage("contacts", [&] { contacts_.update(step, cursor_, broadphase_, objects_); });
        stage("solve", [&] { solver_.solve(step, objects_.active(), contacts_.all()); });
        stage("sleep", [&] { put_islands_to_sleep(objects_.active(), contacts_.all()); });
        stage("store", [&] { objects_.store(step); });
        cursor_ = world_.change_cursor();
    }

private:
    template <class Work> void stage(std::string_view name, const Work& work) const {
        const Zone zone(host_, name);
        work();
    }

    Host host_;
    Jobs jobs_;
    World world_;
    Objects objects_;
    Broadphase broadphase_;
    Contacts contacts_;
    Solver solver_;
    std::uint64_t cursor_ = 0;
};

/// Refuses a body that cannot be simulated, and gives the others the components that they lack.
constexpr auto admit_bodies = [](World world, Query<const Parent, const Body, Entity> children,
                                 Query<const Body, Without<Transform>, Entity> unplaced,
                                 Query<const Body, Without<Velocity>, Entity> unmoving,
                                 Write<Transform> transforms, Write<Velocity> velocities) {
    children.each([&](const Parent& parent, const Body& body, Entity entity) {
        if (body.kind == BodyKind::dynamic && world.alive(parent.entity)) {
            throw Error("entity \"" + world.label(entity) +
                        "\": a dynamic body cannot have a parent; remove the parent, or make the "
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

class Physics {
public:
    explicit Physics(Setup& setup) : setup_(&setup), tables_(setup.world()) {
        setup.system("admit_scene", Phase::startup, admit_bodies);
        setup.system("admit", Phase::physics, admit_bodies, {.before = "step"});
        setup.system(
            "step", Phase::physics,
            [this](const Tick& tick, const PhysicsSettings& settings) { step(tick, settings); },
            {.access = tables_.access()});
        setup.system("move", Phase::physics, move_bodiless, {.after = "step"});
    }

    void drop_derived() { simulation_.reset(); }

private:
    void step(const Tick& tick, const PhysicsSettings& settings) {
        // A step that fails takes the half-updated simulation with it.
        std::unique_ptr<Simulation> simulation =
            simulation_ ? std::move(simulation_) : std::make_unique<Simulation>(*setup_, tables_);
        simulation->run({.dt = tick.dt,
                         .substeps = std::clamp(settings.substeps, 1U, most_substeps),
                         .gravity = clamp_parts(settings.gravity, all_parts(most_gravity)),
                         .sleep = settings.sleep});
        simulation_ = std::move(simulation);
    }

    const Setup* setup_;
    Tables tables_;
    std::unique_ptr<Simulation> simulation_;
};

} // namespace
} // namespace orrery::physics

ORRERY_PLUGIN(orrery::physics::Physics, "physics", "0.1.0");
