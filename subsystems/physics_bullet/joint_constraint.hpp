// A joint as rows for Bullet's solver. None of Bullet's own constraints has a rope, a spring in
// hertz, or a hinge that counts its turns between limits, so one class makes the rows of all kinds.
#pragma once

#include "bodies.hpp"

#include <BulletDynamics/ConstraintSolver/btTypedConstraint.h>

namespace orrery::bullet {

/// Holds a mix of the two bodies' velocities to `target`, with an impulse within bounds.
struct ConstraintRow {
    /// Linear and angular for the joint's body, then for its base.
    std::array<btVector3, 4> jacobian{splat(0), splat(0), splat(0), splat(0)};
    double target = 0;
    double least = -SIMD_INFINITY;
    double most = SIMD_INFINITY;
    double softness = 0;    ///< The share of its impulse that it gives way by; zero is rigid.
    double impulse = 0;     ///< The solver starts from it, and leaves its result here.
    std::size_t memory = 0; ///< Its place in `JointRow::forces`.
};

class JointConstraint final : public btTypedConstraint {
public:
    JointConstraint(const JointRow& row, const Member& body, const Member& base);

    [[nodiscard]] RigidBody& body() const { return *body_; }
    [[nodiscard]] RigidBody& base() const { return *base_; }
    [[nodiscard]] const JointRow& row() const { return row_; }
    [[nodiscard]] std::span<ConstraintRow> rows() { return rows_; }

    /// Before and after the solver takes a substep.
    void make_rows(double seconds);
    void remember_forces();

    /// Of the present poses, and the last substep's forces.
    [[nodiscard]] JointState state();

    /// The joint's frames on its body and on its base, in the world.
    [[nodiscard]] std::pair<btTransform, btTransform> frames() const;

    void getInfo1(btConstraintInfo1* info) override;
    void getInfo2(btConstraintInfo2* info) override;
    void setParam(int /*number*/, btScalar /*value*/, int /*axis*/) override {}
    [[nodiscard]] btScalar getParam(int /*number*/, int /*axis*/) const override { return 0; }

private:
    /// The joint's position, and the row that gives its rate.
    struct Freedom {
        ConstraintRow row;
        double position = 0;
    };

    [[nodiscard]] ConstraintRow along(const btVector3& direction) const;
    [[nodiscard]] Freedom freedom();
    [[nodiscard]] double coupling(const ConstraintRow& one, const ConstraintRow& other) const;
    void add(ConstraintRow row, std::size_t memory);
    void add_lock(ConstraintRow row, double error);
    void add_locks(const Freedom& free);
    void add_limit(ConstraintRow row, double sign, double room, std::size_t memory);
    void add_drives(const Freedom& free);
    void add_ball_rows();

    JointRow row_;
    RigidBody* body_;
    RigidBody* base_;
    btTransform in_body_;
    btTransform in_base_;

    btTransform on_body_ = btTransform::getIdentity();
    btTransform on_base_ = btTransform::getIdentity();
    double seconds_ = 0;
    std::vector<ConstraintRow> rows_; ///< The locks come first.
    std::size_t locks_ = 0;
    std::size_t next_lock_ = 0;
};

} // namespace orrery::bullet
