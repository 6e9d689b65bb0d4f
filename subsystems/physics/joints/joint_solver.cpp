#include "joint_solver.hpp"

#include <bit>

namespace orrery::physics {
namespace {

constexpr std::uint32_t joints_per_job = 48;

/// How often each pass goes over the joints. The stiffness in constraint.cpp depends on it.
constexpr int pulling_rounds = 2;
constexpr int relaxing_rounds = 3;

} // namespace

void JointSolver::load(const Step& step, std::span<const ActiveJoint> joints,
                       std::span<BodyState> states, std::span<const BodyResponse> responses) {
    states_ = states;
    responses_ = responses;
    places_.resize(joints.size());
    bodies_.clear();
    colours_.clear();
    uncoloured_ = {};
    if (joints.empty()) {
        return;
    }

    arrange(joints);
    constraints_.resize(std::max(constraints_.size(), joints.size()));
    jobs_.parallel_for(joints.size(), joints_per_job, [&](std::uint32_t begin, std::uint32_t end) {
        for (std::uint32_t place = begin; place < end; ++place) {
            const ActiveJoint& active = *places_[place].joint;
            const Joint& joint = *tables_->joints.at(active.slot);
            JointRecord record = *tables_->joint_records.at(active.slot);
            if (!record.captured) {
                capture(record, joint, active.ends);
            }
            constraints_[place].load(joint, record, active.ends, step.substep_dt());
            constraints_[place].measure(pair_at(place));
        }
    });
}

// Each joint in turn takes the lowest colour that its bodies have free. They come in order of slot,
// so the colours follow from the tables and need not be kept.
void JointSolver::arrange(std::span<const ActiveJoint> joints) {
    std::vector<std::uint32_t> taken(states_.size());
    std::array<std::vector<Place>, colour_count> by_colour;
    for (const ActiveJoint& joint : joints) {
        const Place place{&joint, joint.ends.body->index, joint.ends.base->index};
        const std::uint32_t free = ~(taken[place.body] | taken[place.base]);
        for (const std::uint32_t index : {place.body, place.base}) {
            if (responses_[index].is_dynamic()) {
                taken[index] |= free & ~(free - 1);
                bodies_.push_back(index);
            }
        }
        by_colour[static_cast<std::size_t>(std::countr_zero(free))].push_back(place);
    }

    make_set(bodies_);
    places_.clear();
    for (const std::vector<Place>& places : by_colour) {
        const orr_run run{static_cast<std::uint32_t>(places_.size()),
                          static_cast<std::uint32_t>(places.size())};
        places_.insert(places_.end(), places.begin(), places.end());
        if (&places == &by_colour.back()) {
            uncoloured_ = run;
        } else if (run.count > 0) {
            colours_.push_back(run);
        }
    }
}

BodyPair JointSolver::pair_at(std::uint32_t place) const {
    const auto [joint, body, base] = places_[place];
    return {states_[body], states_[base], responses_[body], responses_[base]};
}

template <class Pass> void JointSolver::run_by_colour(const Pass& pass) {
    const auto run = [&](orr_run places) {
        for (std::uint32_t place = places.first; place < places.first + places.count; ++place) {
            pass(constraints_[place], pair_at(place));
        }
    };

    run(uncoloured_);
    for (const orr_run colour : colours_) {
        if (colour.count <= joints_per_job) {
            run(colour);
            continue;
        }
        jobs_.parallel_for(colour.count, joints_per_job,
                           [&](std::uint32_t begin, std::uint32_t end) {
                               run({colour.first + begin, end - begin});
                           });
    }
}

void JointSolver::warm_start() {
    run_by_colour([](const Constraint& joint, const BodyPair& pair) { joint.warm_start(pair); });
}

void JointSolver::pull_together() {
    for (int round = 0; round < pulling_rounds; ++round) {
        run_by_colour([](Constraint& joint, const BodyPair& pair) { joint.pull_together(pair); });
    }
}

void JointSolver::relax() {
    for (int round = 0; round < relaxing_rounds; ++round) {
        run_by_colour([round](Constraint& joint, const BodyPair& pair) {
            if (round == 0) {
                joint.measure(pair);
            }
            joint.relax(pair);
        });
    }
}

void JointSolver::record() const {
    for (std::uint32_t place = 0; place < places_.size(); ++place) {
        const std::uint32_t slot = places_[place].joint->slot;
        const JointRecord record = constraints_[place].record();
        *tables_->joint_records.edit_at(slot) = record;

        const JointState state = constraints_[place].state(pair_at(place));
        if (JointState* row = tables_->joint_states.edit_at(slot)) {
            *row = state;
        } else {
            tables_->joint_states.attach(record.entity, state);
        }
    }
}

} // namespace orrery::physics
