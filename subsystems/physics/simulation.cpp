// The stages of a step.
#include "simulation.hpp"

#include "solver/poses.hpp"
#include "world/edits.hpp"
#include "world/sleep.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace orrery::physics {
namespace {

// The schema holds scenes and edits to some of these, but not a system or a save.
constexpr std::uint32_t most_substeps = 64;
constexpr float most_gravity = 1e6F;
constexpr float most_bounds = 1e12F;

Step step_of(const Tables& tables) {
    const PhysicsSettings& settings = tables.settings.get();
    return {.dt = 1.0F / static_cast<float>(tables.clock.get().tick_rate),
            .substeps = std::clamp(settings.substeps, 1U, most_substeps),
            .gravity = clamp_parts(settings.gravity, all_parts(most_gravity)),
            .bounds = clamp_parts(settings.bounds, all_parts(most_bounds)),
            .hit_speed = settings.hit_speed,
            .sleep = settings.sleep};
}

} // namespace

Simulation::Simulation(const Setup& setup, const Tables& tables, ShapeLibrary& shapes)
    : objects_(tables, shapes, setup.jobs()), host_(setup.abi()), jobs_(setup.jobs()),
      tables_(&tables), broadphase_(objects_, jobs_), graph_(tables.contacts, jobs_),
      joint_graph_(tables, objects_), activity_(objects_, graph_, joint_graph_),
      joints_(tables, objects_, joint_graph_, activity_),
      contacts_(tables, objects_, broadphase_, graph_, activity_, jobs_), solver_(jobs_),
      joint_solver_(tables, jobs_) {}

void Simulation::refresh() {
    read_objects();
    broadphase_.fit();
}

void Simulation::read_objects() {
    step_ = step_of(*tables_);
    broadphase_.follow(
        objects_.refresh(step_, std::exchange(cursor_, tables_->world.change_cursor())));
}

void Simulation::step(const Hooks& hooks) {
    stage("load", [&] { load(); });
    stage("contacts", [&] { contacts_.find(step_); });
    stage("commit", [&] { contacts_.commit(); });
    stage("solve", [&] { solve(hooks); });
    stage("store", [&] { store(); });
    stage("events", [&] { emit_events(touches_, graph_, tables_->events); });
}

float Simulation::contact_force(Entity collider) {
    if (const std::uint64_t now = tables_->world.change_cursor(); force_cursor_ != now) {
        graph_.refresh(std::exchange(force_cursor_, now));
    }

    // The order of the links depends on history, and a sum of floats on its order.
    std::vector<std::uint32_t> rows;
    if (tables_->world.alive(collider)) {
        graph_.each_link(collider.slot,
                         [&](const ContactGraph::Link& link) { rows.push_back(link.row); });
    }
    make_set(rows);

    float newtons = 0;
    for (const std::uint32_t row : rows) {
        const ContactRecord& record = graph_.record(row);
        if ((record.a == collider || record.b == collider) && !record.disabled) {
            newtons = std::accumulate(record.forces.begin(), record.forces.end(), newtons);
        }
    }
    return newtons;
}

void Simulation::load() {
    // An impulse needs its body's mass. Only the blocks that it changes are then read again.
    read_objects();
    if (take_impulses(*tables_, objects_)) {
        read_objects();
    }
    broadphase_.fit();
    const std::uint64_t last_step = std::exchange(graph_cursor_, cursor_);
    graph_.refresh(last_step);

    activity_.begin(broadphase_.moving().objects());
    joints_.take_edits(last_step, broadphase_.moving().objects());
    take_edits(*tables_, step_, host_, objects_, activity_, contacts_, joints_);

    // A pair that an edit has parted may meet again as something else, so it ends first.
    touches_.assign(1, contacts_.take_touches());
    emit_events(touches_, graph_, tables_->events);

    loads_ = take_loads(*tables_, objects_, activity_);
}

void Simulation::solve(const Hooks& hooks) {
    hooks.adjust(contacts_);
    ForceHooks force_hooks(hooks, objects_);

    solver_.load_bodies(step_, activity_.all(), loads_);
    solver_.load_contacts(contacts_.findings());
    joints_.gather();
    solver_.load_joints(joints_.active(), joint_solver_);
    solver_.run_substeps(force_hooks, joint_solver_);
    joint_solver_.record();

    touches_.assign(1, contacts_.take_touches());
    solver_.record_contacts(touches_);
}

void Simulation::store() {
    const std::vector drowsy = store_poses(
        *tables_, objects_, {step_, broadphase_, graph_, joint_graph_, solver_.states()}, jobs_);
    put_islands_to_sleep(*tables_, drowsy, activity_, contacts_, joints_.active());
}

} // namespace orrery::physics
