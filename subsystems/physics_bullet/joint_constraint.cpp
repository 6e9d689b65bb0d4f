#include "joint_constraint.hpp"

namespace orrery::bullet {
namespace {

// Places in `JointRow::forces`, after the locks.
constexpr std::size_t motor_memory = 6;
constexpr std::size_t spring_memory = 9;
constexpr std::size_t lower_memory = 10;
constexpr std::size_t upper_memory = 11;
constexpr std::size_t swing_memory = 12;

/// The share of an error that one substep takes back.
constexpr double correction = 0.1;

/// Locks and limits give a little. A light chain under a heavy load rings ever more unless this,
/// times the solver's iterations, is well above `correction`.
constexpr double lock_softness = 0.04;

/// Above this many radians a second, a ball's friction opposes its spin exactly.
constexpr double slipping_spin = 0.1;

ConstraintRow around(const btVector3& axis) {
    return {.jacobian = {splat(0), axis, splat(0), -axis}};
}

btVector3 axis_of(const btTransform& frame, int index = 0) {
    return frame.getBasis().getColumn(index);
}

double swing_between(const btTransform& one, const btTransform& other) {
    return std::atan2(axis_of(one).cross(axis_of(other)).length(),
                      axis_of(one).dot(axis_of(other)));
}

bool is_rod(const Joint& joint) {
    return joint.kind == JointKind::distance && joint.limits.lower <= -no_limit &&
           joint.limits.upper >= no_limit && joint.motor.max_force <= 0 &&
           joint.spring.frequency <= 0;
}

} // namespace

JointConstraint::JointConstraint(const JointRow& row, const Member& body, const Member& base)
    : btTypedConstraint(D6_CONSTRAINT_TYPE, body.body->rigid, base.body->rigid), row_(row),
      body_(body.body), base_(base.body),
      in_body_(body.in_body * to_bullet(Transform{row.body_anchor, row.body_rotation})),
      in_base_(base.in_body * to_bullet(Transform{row.base_anchor, row.base_rotation})) {}

std::pair<btTransform, btTransform> JointConstraint::frames() const {
    return {m_rbA.getWorldTransform() * in_body_, m_rbB.getWorldTransform() * in_base_};
}

// A slider's rail reaches to wherever the body's anchor is.
ConstraintRow JointConstraint::along(const btVector3& direction) const {
    const btTransform& on_base = row_.joint.kind == JointKind::slider ? on_body_ : on_base_;
    return {.jacobian = {direction, (on_body_.getOrigin() - body_->centre()).cross(direction),
                         -direction, -(on_base.getOrigin() - base_->centre()).cross(direction)}};
}

JointConstraint::Freedom JointConstraint::freedom() {
    std::tie(on_body_, on_base_) = frames();
    const btVector3 offset = on_body_.getOrigin() - on_base_.getOrigin();
    const btVector3 axis = axis_of(on_base_);
    const btQuaternion turn = on_base_.getRotation().inverse() * on_body_.getRotation();
    const double twist = std::remainder(2 * std::atan2(turn.x(), turn.w()), SIMD_2_PI);

    Freedom free;
    if (row_.joint.kind == JointKind::hinge) {
        free = {around(axis), row_.position + std::remainder(twist - row_.position, SIMD_2_PI)};
    } else if (row_.joint.kind == JointKind::ball) {
        const btVector3 own = axis_of(on_body_);
        free = {around((axis + own) / std::max(1 + axis.dot(own), 0.01)), twist};
    } else if (row_.joint.kind == JointKind::slider) {
        free = {along(axis), offset.dot(axis)};
    } else if (row_.joint.kind == JointKind::distance) {
        free = {along(offset.fuzzyZero() ? axis : offset.normalized()), offset.length()};
    }
    row_.position = to_float(free.position);
    return free;
}

/// How much an impulse on one row changes the other's rate.
double JointConstraint::coupling(const ConstraintRow& one, const ConstraintRow& other) const {
    const auto& [a, b] = std::tie(one.jacobian, other.jacobian);
    return a[0].dot(b[0]) * m_rbA.getInvMass() + a[1].dot(m_rbA.getInvInertiaTensorWorld() * b[1]) +
           a[2].dot(b[2]) * m_rbB.getInvMass() + a[3].dot(m_rbB.getInvInertiaTensorWorld() * b[3]);
}

// Each row is made independent of the locks before it. One pass of the solver then meets a whole
// joint, a spring feels the mass that it really moves, and what a plane already holds drops out.
void JointConstraint::add(ConstraintRow row, std::size_t memory) {
    const double whole = coupling(row, row);
    row.jacobian[0] *= m_rbA.getLinearFactor();
    row.jacobian[1] *= m_rbA.getAngularFactor();
    row.jacobian[2] *= m_rbB.getLinearFactor();
    row.jacobian[3] *= m_rbB.getAngularFactor();
    for (const ConstraintRow& lock : std::span(rows_).first(locks_)) {
        const double share = coupling(row, lock) / coupling(lock, lock);
        for (std::size_t i = 0; i < row.jacobian.size(); ++i) {
            row.jacobian.at(i) -= lock.jacobian.at(i) * share;
        }
        row.target -= lock.target * share;
    }
    if (coupling(row, row) > 1e-9 * whole) {
        row.memory = memory;
        row.impulse = std::clamp(row_.forces.at(memory) * seconds_, row.least, row.most);
        rows_.push_back(row);
    }
}

void JointConstraint::add_lock(ConstraintRow row, double error) {
    row.target = -correction * error / seconds_;
    row.softness = lock_softness;
    add(row, next_lock_++);
    locks_ = rows_.size();
}

void JointConstraint::add_locks(const Freedom& free) {
    const JointKind kind = row_.joint.kind;
    if (kind == JointKind::distance) {
        if (is_rod(row_.joint)) {
            add_lock(free.row, free.position - row_.first_length);
        }
        return;
    }

    const btVector3 offset = on_body_.getOrigin() - on_base_.getOrigin();
    for (int i = kind == JointKind::slider ? 1 : 0; i < 3; ++i) {
        const btVector3 direction =
            axis_of(kind == JointKind::slider ? on_base_ : btTransform::getIdentity(), i);
        add_lock(along(direction), offset.dot(direction));
    }
    if (kind == JointKind::ball) {
        return;
    }
    const btVector3 error =
        kind == JointKind::hinge
            ? axis_of(on_base_).cross(axis_of(on_body_))
            : rotation_vector(on_body_.getRotation() * on_base_.getRotation().inverse());
    for (int i = kind == JointKind::hinge ? 1 : 0; i < 3; ++i) {
        add_lock(around(axis_of(on_base_, i)), error.dot(axis_of(on_base_, i)));
    }
}

/// `sign` is the way that it pushes, and `room` what is left before it does.
void JointConstraint::add_limit(ConstraintRow row, double sign, double room, std::size_t memory) {
    if (room < no_limit / 2) {
        row.target = -sign * room * (room > 0 ? 1 : correction) / seconds_;
        row.softness = lock_softness;
        (sign > 0 ? row.least : row.most) = 0;
        add(row, memory);
    }
}

void JointConstraint::add_drives(const Freedom& free) {
    const Joint& joint = row_.joint;
    if (joint.motor.max_force > 0) {
        const double most = joint.motor.max_force * seconds_;
        add({free.row.jacobian, joint.motor.speed, -most, most}, motor_memory);
    }
    if (joint.spring.frequency > 0) {
        const bool from_first = joint.kind == JointKind::distance && joint.spring.target == 0;
        const double stretch =
            free.position - (from_first ? row_.first_length : joint.spring.target);

        // One implicit step of a damped oscillator.
        const double rate = SIMD_2_PI * joint.spring.frequency;
        const double drag = 2 * std::max(joint.spring.damping_ratio, 0.0F) + rate * seconds_;
        add({.jacobian = free.row.jacobian,
             .target = -stretch * rate / drag,
             .softness = 1 / (rate * seconds_ * drag)},
            spring_memory);
    }
}

void JointConstraint::add_ball_rows() {
    const Joint& joint = row_.joint;
    const btVector3 spin = m_rbA.getAngularVelocity() - m_rbB.getAngularVelocity();
    const btVector3 shares =
        spin.length() > slipping_spin ? spin.normalized().absolute() : splat(1);
    for (int i = 0; joint.motor.max_force > 0 && i < 3; ++i) {
        const double most = joint.motor.max_force * seconds_ * shares[i];
        add({around(axis_of(btTransform::getIdentity(), i)).jacobian, 0, -most, most},
            motor_memory + static_cast<std::size_t>(i));
    }
    if (const btVector3 lean = axis_of(on_base_).cross(axis_of(on_body_)); !lean.fuzzyZero()) {
        add_limit(around(lean.normalized()), -1,
                  joint.limits.swing - swing_between(on_body_, on_base_), swing_memory);
    }
}

void JointConstraint::make_rows(double seconds) {
    seconds_ = seconds;
    rows_.clear();
    locks_ = 0;
    next_lock_ = 0;

    const Joint& joint = row_.joint;
    const Freedom free = freedom();
    add_locks(free);
    if (joint.kind == JointKind::fixed) {
        return;
    }
    if (joint.kind == JointKind::ball) {
        add_ball_rows();
    } else {
        add_drives(free);
    }
    add_limit(free.row, 1, free.position - joint.limits.lower, lower_memory);
    add_limit(free.row, -1, joint.limits.upper - free.position, upper_memory);
}

void JointConstraint::remember_forces() {
    row_.forces = {};
    for (const ConstraintRow& row : rows_) {
        row_.forces.at(row.memory) = to_float(row.impulse / seconds_);
    }
}

JointState JointConstraint::state() {
    btVector3 force(0, 0, 0);
    btVector3 torque(0, 0, 0);
    for (const ConstraintRow& row : rows_) {
        force += row.jacobian[0] * (row.impulse / seconds_);
        torque += row.jacobian[1] * (row.impulse / seconds_);
    }

    const auto [rate, position] = freedom();
    const bool is_ball = row_.joint.kind == JointKind::ball;
    const std::span motor = std::span(row_.forces).subspan(motor_memory);
    return {.position = to_float(position),
            .speed = to_float(rate.jacobian[0].dot(m_rbA.getLinearVelocity()) +
                              rate.jacobian[1].dot(m_rbA.getAngularVelocity()) +
                              rate.jacobian[2].dot(m_rbB.getLinearVelocity()) +
                              rate.jacobian[3].dot(m_rbB.getAngularVelocity())),
            .swing = is_ball ? to_float(swing_between(on_body_, on_base_)) : 0,
            .motor_force = is_ball ? std::hypot(motor[0], motor[1], motor[2]) : motor[0],
            .force = to_vec3(force),
            .torque = to_vec3(torque - (on_body_.getOrigin() - body_->centre()).cross(force))};
}

void JointConstraint::getInfo1(btConstraintInfo1* info) {
    *info = {static_cast<int>(rows_.size()), 0};
}

void JointConstraint::getInfo2(btConstraintInfo2* info) {
    const std::array columns{info->m_J1linearAxis, info->m_J1angularAxis, info->m_J2linearAxis,
                             info->m_J2angularAxis};
    std::ptrdiff_t at = 0;
    for (const ConstraintRow& row : rows_) {
        for (std::size_t i = 0; i < columns.size(); ++i) {
            std::copy_n(&row.jacobian.at(i).x(), 3, columns.at(i) + at);
        }
        info->m_constraintError[at] = row.target;
        info->m_lowerLimit[at] = row.least;
        info->m_upperLimit[at] = row.most;
        at += info->rowskip;
    }
}

} // namespace orrery::bullet
