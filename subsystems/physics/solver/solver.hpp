#pragma once

#include "batch_memory.hpp"
#include "batching.hpp"
#include "bodies.hpp"
#include "contact_passes.hpp"
#include "hooks.hpp"
#include "joints/joint_solver.hpp"
#include "world/forces.hpp"

#include <orrery/jobs.hpp>

#include <span>
#include <vector>

namespace orrery::physics {

/// Moves the active bodies through one tick, in substeps, against their contacts. It carries
/// nothing from one tick to the next but the capacity of its arrays.
class Solver {
public:
    explicit Solver(Jobs jobs) : jobs_(jobs) {}

    /// `active` is by `Object::index`.
    void load_bodies(const Step& step, std::span<Object* const> active,
                     std::span<const BodyLoad> loads);
    void load_contacts(std::span<const Findings> findings);
    void load_joints(std::span<const ActiveJoint> active, JointSolver& joints) {
        joints.load(step_, active, states_, responses_);
    }
    void run_substeps(ForceHooks& hooks, JointSolver& joints);

    /// Writes each contact's forces to its record, and adds lists of what is worth telling.
    void record_contacts(std::vector<std::vector<Touch>>& touches);

    /// By `Object::index`.
    [[nodiscard]] std::span<const BodyState> states() const { return states_; }

private:
    void run_on_bodies(ContactPasses::Pass pass);
    void run_by_colour(ContactPasses::Pass pass);

    /// Runs work that changes the velocities of `bodies`, and keeps that out of the contacts'
    /// account.
    template <class Work>
    void beside_contacts(std::span<const std::uint32_t> bodies, const Work& work);

    Jobs jobs_;
    Step step_;
    ContactPasses passes_ = contact_passes();
    Batching batching_;
    BatchMemory batches_;
    Workspace work_;
    bool may_bounce_ = false;

    std::vector<BodyState> states_;
    std::vector<BodyResponse> responses_;
    std::vector<Drift> drifts_;
    std::vector<Velocity> before_;
};

} // namespace orrery::physics
