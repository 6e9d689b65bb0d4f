#include "solver.hpp"

#include "motion.hpp"
#include "sleep.hpp"

#include <algorithm>

namespace orrery::physics {
namespace {

// Each is some ten microseconds of work, below which a job costs more than it saves.
constexpr std::uint32_t batches_per_job = 64;
constexpr std::uint32_t objects_per_job = 256;
constexpr std::uint32_t states_per_job = 4096;

/// The contacts of a colour lie far apart in memory. This fetches those that follow group `index`,
/// and the records of the nearer ones, whose addresses have arrived by now. Unless it is inlined
/// first, GCC takes it for a function without effect and drops the call.
[[gnu::always_inline]] inline void prefetch(std::span<const ContactGroup> groups,
                                            std::size_t index) {
    constexpr std::size_t lead = 2;
    if (index + 2 * lead >= groups.size()) {
        return;
    }
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
        if (const Contact* contact = groups[index + 2 * lead][lane]) {
            __builtin_prefetch(contact);
            __builtin_prefetch(&contact->manifold.storage[1]);
        }
        if (const Contact* contact = groups[index + lead][lane]) {
            __builtin_prefetch(contact->record);
            __builtin_prefetch(&contact->record->twist_torque);
        }
    }
}

Velocity result_of(Lanes linear, Lanes angular) {
    return limit_speed({unpack(storable(linear)), unpack(storable(angular))});
}

} // namespace

template <class Visit>
void Solver::each(std::size_t count, std::uint32_t grain, const Visit& visit) {
    const auto piece = [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            visit(i);
        }
    };
    if (count <= grain) {
        piece(0, count);
    } else {
        jobs_.parallel_for(count, grain, piece);
    }
}

template <class Visit> void Solver::each_batch_by_colour(const Visit& visit) {
    const orr_run overflow = colouring_.overflow();
    std::ranges::for_each(std::span(batches_).subspan(overflow.first, overflow.count), visit);
    for (const orr_run colour : colouring_.colours()) {
        each(colour.count, batches_per_job,
             [&](std::size_t i) { visit(batches_[colour.first + i]); });
    }
}

void Solver::solve(const Step& step, std::span<Object* const> active,
                   std::span<const Contact* const> contacts) {
    load_bodies(step, active);
    load_contacts(step, contacts);

    for (std::uint32_t i = 0; i < step.substeps; ++i) {
        substep(step.substep_dt());
    }
    each_batch_by_colour([&](ContactBatch& batch) { bounce(batch, bodies_); });

    const std::span groups = colouring_.groups();
    each(groups.size(), batches_per_job, [&](std::size_t i) {
        prefetch(groups, i);
        record_forces(batches_[i], groups[i], step);
    });
    store_bodies(step, active);
}

void Solver::load_bodies(const Step& step, std::span<Object* const> active) {
    bodies_.resize(active.size() + 1);
    inertias_.resize(bodies_.size());
    drifts_.resize(bodies_.size());

    const float dt = step.substep_dt();
    each(active.size(), objects_per_job, [&](std::size_t i) {
        const Object& object = *active[i];
        const Mat3 inertia = tensor_along(axes_of(object.rotation), object.inverse_mass.angular);
        bodies_[object.index] = {pack(object.velocity.linear), pack(object.velocity.angular)};
        inertias_[object.index] = {pack(inertia.x), pack(inertia.y), pack(inertia.z)};
        drifts_[object.index] = object.is_dynamic() ? Drift{pack(step.gravity * dt),
                                                            1 / (1 + object.linear_damping * dt),
                                                            1 / (1 + object.angular_damping * dt)}
                                                    : Drift{};
    });
}

void Solver::load_contacts(const Step& step, std::span<const Contact* const> contacts) {
    colouring_.assign(contacts, bodies_.size());
    const std::span groups = colouring_.groups();
    batches_.resize(std::max(batches_.size(), groups.size()));
    each(groups.size(), batches_per_job, [&](std::size_t i) {
        prefetch(groups, i);
        prepare(batches_[i], groups[i], inertias_, step);
        note_speeds(batches_[i], bodies_);
    });
}

void Solver::substep(float dt) {
    const float rate = 1 / dt;
    each(bodies_.size(), states_per_job, [&](std::size_t i) {
        bodies_[i].linear = (bodies_[i].linear + drifts_[i].fall) * drifts_[i].linear_retention;
        bodies_[i].angular = bodies_[i].angular * drifts_[i].angular_retention;
    });
    each_batch_by_colour([&](const ContactBatch& batch) { warm_start(batch, bodies_); });
    each_batch_by_colour([&](ContactBatch& batch) { push_apart(batch, bodies_, rate); });

    each(bodies_.size(), states_per_job, [&](std::size_t i) {
        bodies_[i].shift += bodies_[i].linear * dt;
        bodies_[i].turn += bodies_[i].angular * dt;
    });
    each_batch_by_colour([&](ContactBatch& batch) { relax(batch, bodies_, rate); });
}

void Solver::store_bodies(const Step& step, std::span<Object* const> active) {
    each(active.size(), objects_per_job, [&](std::size_t i) {
        Object& object = *active[i];
        if (!object.is_dynamic()) {
            return;
        }
        const BodyState& body = bodies_[object.index];
        const auto [shift, turn] = result_of(body.shift, body.turn);
        object.position += widen(shift);
        object.rotation = turned(object.rotation, turn);

        const Vec3 spin = precess(result_of(body.linear, body.angular).angular, object.rotation,
                                  object.inverse_mass.angular, step.dt);
        object.velocity = result_of(body.linear, pack(spin));
        time_stillness(object, shift, turn, step);
    });
}

} // namespace orrery::physics
