#pragma once

#include "colouring.hpp"
#include "contact_batch.hpp"
#include "contacts.hpp"
#include "objects.hpp"

#include <orrery/jobs.hpp>

#include <span>
#include <vector>

namespace orrery::physics {

/// Moves the dynamic bodies through one tick, in substeps, against their contacts. It carries
/// nothing from one tick to the next but the capacity of its arrays.
class Solver {
public:
    explicit Solver(Jobs jobs) : jobs_(jobs) {}

    /// Gives the dynamic ones of `active` their new pose, velocity and `still_seconds`, and each
    /// contact's record its forces.
    void solve(const Step& step, std::span<Object* const> active,
               std::span<const Contact* const> contacts);

private:
    /// What a substep does to a body's velocity before any contact acts.
    struct Drift {
        Lanes fall;
        float linear_retention = 1;
        float angular_retention = 1;
    };

    void load_bodies(const Step& step, std::span<Object* const> active);
    void load_contacts(const Step& step, std::span<const Contact* const> contacts);
    void substep(float dt);
    void store_bodies(const Step& step, std::span<Object* const> active);

    template <class Visit> void each(std::size_t count, std::uint32_t grain, const Visit& visit);
    template <class Visit> void each_batch_by_colour(const Visit& visit);

    Jobs jobs_;
    Colouring colouring_;
    std::vector<ContactBatch> batches_; ///< For each group of the colouring; it never shrinks.

    // By `Object::index`, so the first of each stands for everything that is not active.
    std::vector<BodyState> bodies_;
    std::vector<InverseInertia> inertias_;
    std::vector<Drift> drifts_;
};

} // namespace orrery::physics
