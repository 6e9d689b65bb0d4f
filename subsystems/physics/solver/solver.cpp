#include "solver.hpp"

#include "blows.hpp"
#include "prefetch.hpp"

#include <algorithm>
#include <atomic>

namespace orrery::physics {
namespace {

// Each is a few microseconds of work.
constexpr std::uint32_t contacts_per_job = 64;
constexpr std::uint32_t objects_per_job = 256;
constexpr std::uint32_t states_per_job = 512;

} // namespace

void Solver::load_bodies(const Step& step, std::span<Object* const> active,
                         std::span<const BodyLoad> loads) {
    step_ = step;
    states_.resize(active.size());
    responses_.resize(active.size());
    drifts_.resize(active.size());

    const float dt = step.substep_dt();
    jobs_.parallel_for(active.size(), objects_per_job, [&](std::uint32_t begin, std::uint32_t end) {
        for (std::uint32_t index = begin; index < end; ++index) {
            if (const Object* later = index + 16 < active.size() ? active[index + 16] : nullptr) {
                prefetch(later);
                prefetch(&later->rotation);
                prefetch(&later->velocity, &later->record);
                prefetch(&later->settings, &later->mass.inertia);
                prefetch(&states_[index + 16]);
                prefetch(&responses_[index + 16]);
                prefetch(&drifts_[index + 16]);
            }
            const Object* body = active[index];
            const bool is_body = body != nullptr && !body->is_part();
            states_[index] = is_body ? BodyState{{body->velocity.linear}, {body->velocity.angular}}
                                     : BodyState{};
            if (!is_body || !body->is_dynamic()) {
                responses_[index] = {};
                drifts_[index] = {.free_linear = states_[index].linear,
                                  .free_angular = states_[index].angular};
                continue;
            }

            const Body& settings = body->settings;
            const auto [linear, angular] = inverse_mass_of(*body);
            responses_[index] = {{linear, settings.gravity_scale},
                                 {{{angular.x}, {angular.y}, {angular.z}}}};
            drifts_[index] = {
                {step.gravity * free_axes(settings.plane) * (settings.gravity_scale * dt),
                 1 / (1 + settings.linear_damping * dt)},
                {{}, 1 / (1 + settings.angular_damping * dt)},
                states_[index].linear,
                states_[index].angular};
        }
    });

    for (const BodyLoad& load : loads) {
        const std::uint32_t index = load.body->index;
        drifts_[index].linear.vector += responses_[index].linear.vector * load.force * dt;
        drifts_[index].angular.vector += responses_[index].spin_from(load.torque * dt);
    }
}

void Solver::load_contacts(std::span<const Findings> findings) {
    batching_.arrange(findings, passes_.lanes, jobs_);
    const std::size_t count = batching_.batch_count() + batches_ahead;
    std::byte* memory = batches_.reserve(count * (passes_.batch_bytes + passes_.annex_bytes));
    work_ = {&step_,
             memory,
             memory + count * passes_.batch_bytes,
             batching_.lanes().data(),
             states_.data(),
             responses_.data(),
             drifts_.data()};

    std::atomic<bool> may_bounce = false;
    jobs_.parallel_for(batching_.slice_count(), 1, [&](std::uint32_t slice, std::uint32_t /*end*/) {
        batching_.each_run_of(slice, [&](orr_run batches) {
            if (passes_.prepare(work_, batches)) {
                may_bounce.store(true, std::memory_order_relaxed);
            }
        });
    });
    may_bounce_ = may_bounce;
}

template <class Work>
void Solver::beside_contacts(std::span<const std::uint32_t> bodies, const Work& work) {
    before_.clear();
    for (const std::uint32_t index : bodies) {
        before_.push_back({states_[index].linear.vector, states_[index].angular.vector});
    }
    work();
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const BodyState& state = states_[bodies[i]];
        drifts_[bodies[i]].free_linear.vector += state.linear.vector - before_[i].linear;
        drifts_[bodies[i]].free_angular.vector += state.angular.vector - before_[i].angular;
    }
}

void Solver::run_substeps(ForceHooks& hooks, JointSolver& joints) {
    for (std::uint32_t substep = 0; substep < step_.substeps; ++substep) {
        beside_contacts(hooks.bodies(),
                        [&] { hooks.apply(step_.substep_dt(), states_, responses_); });
        run_on_bodies(passes_.accelerate);
        if (substep == 0) {
            run_by_colour(passes_.warm_start);
        }
        beside_contacts(joints.bodies(), [&] {
            joints.warm_start();
            joints.pull_together();
        });
        run_by_colour(passes_.push_apart);
        run_on_bodies(passes_.advance);
        beside_contacts(joints.bodies(), [&] { joints.relax(); });
        run_by_colour(passes_.relax);
    }
    if (may_bounce_) {
        run_by_colour(passes_.bounce);
    }
}

void Solver::run_on_bodies(ContactPasses::Pass pass) {
    jobs_.parallel_for(states_.size(), states_per_job, [&](std::uint32_t begin, std::uint32_t end) {
        pass(work_, {begin, end - begin});
    });
}

void Solver::run_by_colour(ContactPasses::Pass pass) {
    const std::uint32_t grain = contacts_per_job / passes_.lanes;
    pass(work_, batching_.uncoloured());
    for (const orr_run colour : batching_.colours()) {
        if (colour.count <= grain) {
            pass(work_, colour);
            continue;
        }
        jobs_.parallel_for(colour.count, grain,
                           [this, pass, colour](std::uint32_t begin, std::uint32_t end) {
                               pass(work_, {colour.first + begin, end - begin});
                           });
    }
}

void Solver::record_contacts(std::vector<std::vector<Touch>>& touches) {
    const std::size_t first = touches.size();
    touches.resize(first + batching_.slice_count());
    jobs_.parallel_for(batching_.slice_count(), 1, [&](std::uint32_t slice, std::uint32_t /*end*/) {
        std::vector<Outcome> outcomes;
        batching_.each_run_of(slice,
                              [&](orr_run batches) { passes_.record(work_, batches, outcomes); });
        join_blows(outcomes, work_);
        touches[first + slice] = take_outcomes(outcomes);
    });
}

} // namespace orrery::physics
