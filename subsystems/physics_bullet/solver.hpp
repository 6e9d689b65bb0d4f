// Bullet's sequential impulse solver, run in substeps over manifolds that are found once a tick.
#pragma once

#include "hooks.hpp"
#include "joint_constraint.hpp"

#include <BulletDynamics/ConstraintSolver/btSequentialImpulseConstraintSolver.h>

namespace orrery::bullet {

/// What moves in one tick.
struct Problem {
    double seconds = 0;
    std::uint32_t substeps = 1;
    btVector3 gravity{0, 0, 0};
    std::vector<RigidBody*> dynamic;
    std::vector<RigidBody*> kinematic;
    std::vector<Contact*> contacts;
    std::vector<JointConstraint*> joints;
};

/// The acceleration that gravity gives a body.
inline btVector3 fall_of(const RigidBody& body, const btVector3& gravity) {
    const double scale = std::clamp(body.plan.settings.gravity_scale, -1000.0F, 1000.0F);
    return gravity * body.rigid.getLinearFactor() * (body.is_dynamic() ? scale : 0);
}

class Solver : private btSequentialImpulseConstraintSolver {
public:
    /// Moves the bodies through the tick.
    void run(const Problem& problem, const Hooks& hooks);

private:
    void solve_substep(const Problem& problem, double seconds);
    void bounce(const Problem& problem);
    void start_from(btSolverConstraint& row, double impulse);
    void start_friction();
    void start_joints(const Problem& problem);
    void finish_joints(const Problem& problem);

    std::vector<btCollisionObject*> objects_;
    std::vector<btPersistentManifold*> manifolds_;
    std::vector<btTypedConstraint*> constraints_;
};

} // namespace orrery::bullet
