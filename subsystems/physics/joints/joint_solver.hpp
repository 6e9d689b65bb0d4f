#pragma once

#include "constraint.hpp"
#include "joints.hpp"

#include <orrery/jobs.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace orrery::physics {

/// Runs the passes of a substep over the active joints. It carries nothing from one tick to the
/// next but the capacity of its arrays.
class JointSolver {
public:
    JointSolver(const Tables& tables, Jobs jobs) : tables_(&tables), jobs_(jobs) {}

    /// The bodies are by `Object::index`, and must stay where they are until `record`.
    void load(const Step& step, std::span<const ActiveJoint> joints, std::span<BodyState> states,
              std::span<const BodyResponse> responses);

    /// The `Object::index` of each dynamic body that the joints hold, once.
    [[nodiscard]] std::span<const std::uint32_t> bodies() const { return bodies_; }

    void warm_start();
    void pull_together();

    /// Call it after the bodies have moved.
    void relax();

    /// Writes each joint's record and its `JointState`.
    void record() const;

private:
    /// No two joints of one colour share a dynamic body. The last colour has the joints for which
    /// no other was left, and runs on one thread.
    static constexpr std::uint32_t colour_count = 33;

    struct Place {
        const ActiveJoint* joint = nullptr;
        std::uint32_t body = 0; ///< The bodies' `Object::index`.
        std::uint32_t base = 0;
    };

    void arrange(std::span<const ActiveJoint> joints);
    [[nodiscard]] BodyPair pair_at(std::uint32_t place) const;
    template <class Pass> void run_by_colour(const Pass& pass);

    const Tables* tables_;
    Jobs jobs_;
    std::vector<std::uint32_t> bodies_;
    std::span<BodyState> states_;
    std::span<const BodyResponse> responses_;

    std::vector<Place> places_;           ///< In order of colour, and then of slot.
    std::vector<Constraint> constraints_; ///< For each place. It never shrinks.
    std::vector<orr_run> colours_;
    orr_run uncoloured_{};
};

} // namespace orrery::physics
