#include "constraint.hpp"

#include "world/motion.hpp"

#include <algorithm>
#include <cmath>

namespace orrery::physics {
namespace {

// A joint is an overdamped spring, as stiff as the substep allows. A light link learns of a heavy
// load over many substeps, and that lag feeds a bounce which each solve damps. The damping wins
// while the square of this phase is less than the number of solves in a substep, which is five.
constexpr double phase_per_substep = 2.05;
constexpr double damping_ratio = 2;

/// A joint that is torn further than this, in metres or radians, is pulled no harder.
constexpr double most_error = 0.5;

/// The joint without the fields that its kind ignores.
Joint essentials(Joint joint) {
    if (joint.kind == JointKind::fixed) {
        return {.kind = joint.kind};
    }
    if (joint.kind == JointKind::ball) {
        joint.spring = {};
    } else {
        joint.limits.swing = no_limit;
    }
    return joint;
}

float stored(double value) {
    return storable({static_cast<float>(std::clamp<double>(value, -no_limit, no_limit))}).x;
}

Vec3 stored(DVec3 v) {
    return {stored(v.x), stored(v.y), stored(v.z)};
}

} // namespace

void Constraint::load(const Joint& joint, const JointRecord& record, Ends ends, double dt) {
    const auto arm_of = [](const JointFrame& frame, const Object& end) {
        return Arm{widen(end.arm) + end.rotation * frame.anchor, end.rotation * frame.rotation};
    };
    joint_ = essentials(joint);
    record_ = record;
    dt_ = dt;
    first_body_ = arm_of(record.on_body, *ends.body);
    first_base_ = arm_of(record.on_base, *ends.base);
    first_offset_ = ends.body->centre() - ends.base->centre();
    position_ = record.position;
    swing_ = 0;
    axis_ = {};

    const JointForces& forces = record.forces;
    const auto impulse = [dt](bool acts, float force) { return acts ? force * dt : 0; };
    impulses_ = {.motor = {impulse(has_motor(), forces.motor[0]),
                           impulse(has_friction(), forces.motor[1]),
                           impulse(has_friction(), forces.motor[2])},
                 .spring = impulse(has_spring(), forces.spring),
                 .lower = impulse(has_lower(), forces.lower),
                 .upper = impulse(has_upper(), forces.upper),
                 .swing = impulse(has_cone(), forces.swing)};
    std::ranges::transform(forces.locks, impulses_.locks.begin(),
                           [dt](float force) { return force * dt; });
}

void Constraint::pull_together(const BodyPair& pair) {
    constexpr double damped = 2 * damping_ratio + phase_per_substep;
    const Softness softness{phase_per_substep / (damped * dt_),
                            1 / (1 + phase_per_substep * damped)};
    solve_locks(softness, pair);
    solve_spring(pair);
    solve_motor(pair);
    solve_limits(softness, pair);
}

void Constraint::relax(const BodyPair& pair) {
    solve_locks({}, pair);
    solve_motor(pair);
    solve_limits({}, pair);
}

void Constraint::solve_locks(Softness softness, const BodyPair& pair) {
    PerLock speeds = locks_.speeds(pair.motion());
    for (std::uint32_t i = 0; i < locks_.count(); ++i) {
        speeds[i] += std::clamp(locks_.errors()[i], -most_error, most_error) * softness.bias_rate;
    }

    PerLock changes = locks_.cancel(speeds);
    for (std::uint32_t i = 0; i < most_locks; ++i) {
        const double give = i < locks_.count() && locks_.acts(i) ? softness.give : 1;
        changes[i] = changes[i] * (1 - give) - impulses_.locks[i] * give;
        impulses_.locks[i] += changes[i];
    }
    pair.apply(locks_.total(changes));
}

// A spring that looks ahead to the end of the substep is always stable, but loses energy. So a slow
// one, which is stable anyway, hardly looks ahead.
void Constraint::solve_spring(const BodyPair& pair) {
    if (!has_spring()) {
        return;
    }
    const JointSpring& spring = joint_.spring;
    const double phase = 2 * ORR_PI * spring.frequency * dt_;
    const double damping =
        2 * std::max(spring.damping_ratio, 0.0F) * phase + std::min(4 * phase, 1.0) * phase * phase;

    const bool keeps_length = joint_.kind == JointKind::distance && spring.target == 0;
    const double error = position_ - (keeps_length ? record_.first_length : spring.target);
    const double wanted =
        -axis_.mass * (phase * phase * error / dt_ + damping * dot(axis_.row, pair.motion()));
    const double change = (wanted - impulses_.spring) / (1 + damping);
    impulses_.spring += change;
    pair.apply(axis_.guided * change);
}

void Constraint::solve_motor(const BodyPair& pair) {
    if (has_friction()) {
        solve_friction(pair);
    } else if (has_motor()) {
        const double most = joint_.motor.max_force * dt_;
        const double lack = joint_.motor.speed - dot(axis_.row, pair.motion());
        const double impulse = std::clamp(impulses_.motor[0] + axis_.mass * lack, -most, most);
        pair.apply(axis_.guided * (impulse - impulses_.motor[0]));
        impulses_.motor[0] = impulse;
    }
}

void Constraint::solve_friction(const BodyPair& pair) {
    std::array wanted = impulses_.motor;
    Row motion = pair.motion();
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        const double change = -friction_[i].mass * dot(friction_[i].row, motion);
        wanted[i] += change;
        motion = motion + pair.response(friction_[i].guided * change);
    }

    const double most = joint_.motor.max_force * dt_;
    const double size = length(DVec3{wanted[0], wanted[1], wanted[2]});
    const double share = size > most ? most / size : 1;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        pair.apply(friction_[i].guided * (wanted[i] * share - impulses_.motor[i]));
        impulses_.motor[i] = wanted[i] * share;
    }
}

// The room before a limit may be used up within the substep, and no more.
void Constraint::solve_limits(Softness softness, const BodyPair& pair) {
    const auto hold = [&](const Freedom& freedom, double sign, double room, double& impulse) {
        const double bias =
            room > 0 ? room / dt_ : std::max(room, -most_error) * softness.bias_rate;
        const double kept = room > 0 ? 1 : 1 - softness.give;
        const double speed = sign * dot(freedom.row, pair.motion()) + bias;
        const double next =
            freedom.mass > 0 ? std::max((impulse - freedom.mass * speed) * kept, 0.0) : 0;
        if (next != impulse) {
            pair.apply(freedom.guided * (sign * (next - impulse)));
        }
        impulse = next;
    };

    if (has_lower()) {
        hold(axis_, 1, position_ - joint_.limits.lower, impulses_.lower);
    }
    if (has_upper()) {
        hold(axis_, -1, joint_.limits.upper - position_, impulses_.upper);
    }
    if (has_cone()) {
        hold(cone_, -1, joint_.limits.swing - swing_, impulses_.swing);
    }
}

Row Constraint::total_impulse() const {
    const double motor = has_friction() ? 0 : impulses_.motor[0];
    Row total = locks_.total(impulses_.locks) +
                axis_.guided * (motor + impulses_.spring + impulses_.lower - impulses_.upper);
    if (has_cone()) {
        total = total + cone_.guided * -impulses_.swing;
    }
    for (std::size_t i = 0; has_friction() && i < friction_.size(); ++i) {
        total = total + friction_[i].guided * impulses_.motor[i];
    }
    return total;
}

JointRecord Constraint::record() const {
    const auto force = [this](double impulse) { return stored(impulse / dt_); };
    JointRecord record = record_;
    record.position = stored(position_);
    record.forces = {.spring = force(impulses_.spring),
                     .lower = force(impulses_.lower),
                     .upper = force(impulses_.upper),
                     .swing = force(impulses_.swing)};
    std::ranges::transform(impulses_.locks, record.forces.locks.begin(), force);
    std::ranges::transform(impulses_.motor, record.forces.motor.begin(), force);
    return record;
}

JointState Constraint::state(const BodyPair& pair) const {
    const Row load = total_impulse() * (1 / dt_);
    const auto& [x, y, z] = impulses_.motor;
    return {.position = stored(position_),
            .speed = stored(dot(axis_.row, pair.motion())),
            .swing = stored(swing_),
            .motor_force = stored((has_friction() ? length(DVec3{x, y, z}) : x) / dt_),
            .force = stored(load.linear),
            .torque = stored(load.body_turn - cross(body_lever_, load.linear))};
}

} // namespace orrery::physics
