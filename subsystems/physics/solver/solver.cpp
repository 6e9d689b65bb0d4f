#include "solver.hpp"

#include "prefetch.hpp"

#include <algorithm>
#include <atomic>

namespace orrery::physics {
namespace {

// Each is a few microseconds of work.
constexpr std::uint32_t contacts_per_job = 128;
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
            if (const Object* later = index + 8 < end ? active[index + 8] : nullptr) {
                prefetch(later, &later->record);
                prefetch(&later->settings, &later->body_reach);
            }
            const Object* body = active[index];
            const bool is_body = body != nullptr && !body->is_part();
            states_[index] = is_body ? BodyState{{body->velocity.linear}, {body->velocity.angular}}
                                     : BodyState{};
            if (!is_body || !body->is_dynamic()) {
                responses_[index] = {};
                drifts_[index] = {};
                continue;
            }

            const Body& settings = body->settings;
            const auto [linear, angular] = inverse_mass_of(*body);
            responses_[index] = {{linear, settings.gravity_scale},
                                 {{{angular.x}, {angular.y}, {angular.z}}}};
            drifts_[index] = {
                {step.gravity * free_axes(settings.plane) * (settings.gravity_scale * dt),
                 1 / (1 + settings.linear_damping * dt)},
                {{}, 1 / (1 + settings.angular_damping * dt)}};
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
    const std::size_t lines =
        (batching_.batch_count() + batches_ahead) * passes_.batch_bytes / sizeof(CacheLine);
    if (lines > batches_.size()) {
        batches_ = std::vector<CacheLine>(lines + lines / 8);
    }
    work_ = {&step_,
             reinterpret_cast<std::byte*>(batches_.data()),
             batching_.lanes().data(),
             states_.data(),
             responses_.data(),
             drifts_.data()};

    std::atomic<bool> may_bounce = false;
    jobs_.parallel_for(batching_.batch_count(), 2 * contacts_per_job / passes_.lanes,
                       [&](std::uint32_t begin, std::uint32_t end) {
                           if (passes_.prepare(work_, {begin, end - begin})) {
                               may_bounce.store(true, std::memory_order_relaxed);
                           }
                       });
    may_bounce_ = may_bounce;
}

void Solver::run_substeps(ForceHooks& hooks, JointSolver& joints) {
    for (std::uint32_t substep = 0; substep < step_.substeps; ++substep) {
        hooks.apply(step_.substep_dt(), states_, responses_);
        run_on_bodies(passes_.accelerate);
        joints.warm_start();
        run_by_colour(passes_.warm_start);
        joints.pull_together();
        run_by_colour(passes_.push_apart);
        run_on_bodies(passes_.advance);
        joints.relax();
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
        jobs_.parallel_for(colour.count, grain, [&](std::uint32_t begin, std::uint32_t end) {
            pass(work_, {colour.first + begin, end - begin});
        });
    }
}

void Solver::record_contacts(std::vector<std::vector<Touch>>& touches) {
    const std::uint32_t grain = 4 * contacts_per_job / passes_.lanes;
    const std::size_t first = touches.size();
    touches.resize(first + batching_.batch_count() / grain + 1);
    jobs_.parallel_for(batching_.batch_count(), grain, [&](std::uint32_t begin, std::uint32_t end) {
        passes_.record(work_, {begin, end - begin}, touches[first + begin / grain]);
    });
}

} // namespace orrery::physics
