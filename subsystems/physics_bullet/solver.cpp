#include "solver.hpp"

#include <LinearMath/btTransformUtil.h>

namespace orrery::bullet {
namespace {

constexpr int iterations = 6;

/// An overlap this shallow is left alone, so that a resting manifold keeps its points.
constexpr double slop = 2e-4;
constexpr double overlap_correction = 0.2;
constexpr double most_parting_speed = 1;

/// A slower impact does not bounce.
constexpr double blow_speed = 1;

/// Above this speed friction opposes the slip, and below it the load.
constexpr double slip_speed = 0.01;

btContactSolverInfo settings_for(double seconds) {
    btContactSolverInfo info;
    info.m_timeStep = seconds;
    info.m_numIterations = iterations;
    info.m_erp2 = overlap_correction;
    info.m_splitImpulsePenetrationThreshold = 0;
    info.m_splitImpulseTurnErp = 1;
    info.m_warmstartingFactor = 1;
    info.m_solverMode = SOLVER_USE_WARMSTARTING | SOLVER_USE_2_FRICTION_DIRECTIONS |
                        SOLVER_ENABLE_FRICTION_DIRECTION_CACHING;
    return info;
}

// Bullet bounds friction along two directions apart, so the first must be the one that matters.
void aim_friction(btManifoldPoint& point, const btVector3& slip, const btVector3& slide) {
    const btVector3& normal = point.m_normalWorldOnB;
    btVector3& first = point.m_lateralFrictionDir1;
    btVector3& second = point.m_lateralFrictionDir2;
    const bool aimed =
        (point.m_contactPointFlags & BT_CONTACT_FLAG_LATERAL_FRICTION_INITIALIZED) != 0;
    if (!aimed) {
        btPlaneSpace1(normal, first, second);
    }
    const btVector3 load =
        first * point.m_appliedImpulseLateral1 + second * point.m_appliedImpulseLateral2;

    const btVector3 across = slip - normal * normal.dot(slip);
    if (across.length() > slip_speed) {
        first = -across.normalized();
        second = normal.cross(first);
    } else {
        btPlaneSpace1(normal, first, second);
    }
    point.m_contactPointFlags |= BT_CONTACT_FLAG_LATERAL_FRICTION_INITIALIZED;
    point.m_appliedImpulseLateral1 = load.dot(first);
    point.m_appliedImpulseLateral2 = load.dot(second);
    point.m_contactMotion1 = slide.dot(first);
    point.m_contactMotion2 = slide.dot(second);
}

void forget_impulses(btManifoldPoint& point) {
    point.m_appliedImpulse = 0;
    point.m_appliedImpulseLateral1 = 0;
    point.m_appliedImpulseLateral2 = 0;
}

void renew_points(Contact& contact, double seconds) {
    const double deepest = -most_parting_speed * seconds / overlap_correction;
    for (std::size_t i = 0; i < contact.count(); ++i) {
        Contact::Point& own = contact.points.at(i);
        btManifoldPoint& point = contact.at(i);
        const double gap = contact.gap_now(i);
        const btVector3 velocity = contact.velocity(own);
        point.m_distance1 = gap > 0 ? gap : std::clamp(gap + slop, deepest, 0.0);
        point.m_positionWorldOnA = contact.b->body->centre() + own.arm_b;
        point.m_positionWorldOnB = contact.a->body->centre() + own.arm_a;
        point.m_combinedFriction = contact.friction;
        point.m_combinedRestitution = 0;
        aim_friction(point, velocity - contact.slide, contact.slide);
        const double closing = -velocity.dot(contact.normal(i));
        own.sudden = closing > blow_speed;
        own.speed = own.impulse > 0 ? own.speed : closing;
    }
}

void sum_impulses(Contact& contact) {
    for (std::size_t i = 0; i < contact.count(); ++i) {
        contact.points.at(i).impulse += contact.at(i).m_appliedImpulse;
        if (contact.points.at(i).sudden) {
            forget_impulses(contact.at(i));
        }
    }
}

// Bullet's friction does not see what a torque is about to add, and a loaded box would creep. So
// torques, the hooks' among them, go into the spin first.
void load_forces(RigidBody& body, const btVector3& gravity, double seconds) {
    const auto kept = [&](float damping) { return damping > 0 ? std::exp(-damping * seconds) : 1; };
    btRigidBody& rigid = body.rigid;
    const btVector3 force = rigid.getTotalForce() + body.force;
    const btVector3 torque = (rigid.getTotalTorque() + body.torque) * rigid.getAngularFactor();
    body.set_velocity(rigid.getLinearVelocity() * kept(body.plan.settings.linear_damping),
                      rigid.getAngularVelocity() * kept(body.plan.settings.angular_damping) +
                          body.inverse_inertia() * torque * seconds);
    rigid.clearForces();
    rigid.applyCentralForce(force + fall_of(body, gravity) * rigid.getMass());
}

void integrate(RigidBody& body, double seconds) {
    btRigidBody& rigid = body.rigid;
    body.set_velocity(rigid.getLinearVelocity(), rigid.getAngularVelocity());
    btTransform next;
    rigid.predictIntegratedTransform(seconds, next);
    rigid.proceedToTransform(next);
    rigid.clearForces();
    body.turn = rotation_vector(next.getRotation() * body.start.getRotation().inverse());
}

bool is_struck(const Contact::Point& point) {
    return point.impulse > 0 && point.speed > blow_speed;
}

} // namespace

// A manifold is between two colliders, and the solver must see their bodies.
void Solver::run(const Problem& problem, const Hooks& hooks) {
    objects_.clear();
    for (RigidBody* body : problem.dynamic) {
        objects_.push_back(&body->rigid);
    }
    manifolds_.clear();
    for (const Contact* contact : problem.contacts) {
        contact->manifold->setBodies(&contact->b->body->rigid, &contact->a->body->rigid);
        manifolds_.push_back(contact->manifold);
    }
    constraints_.assign(problem.joints.begin(), problem.joints.end());

    const double seconds = problem.seconds / problem.substeps;
    for (std::uint32_t substep = 0; substep < problem.substeps; ++substep) {
        hooks.add_forces(problem.dynamic, seconds);
        for (RigidBody* body : problem.dynamic) {
            load_forces(*body, problem.gravity, seconds);
        }
        solve_substep(problem, seconds);
        for (const auto* bodies : {&problem.dynamic, &problem.kinematic}) {
            for (RigidBody* body : *bodies) {
                integrate(*body, seconds);
            }
        }
    }
    bounce(problem);

    for (const Contact* contact : problem.contacts) {
        contact->manifold->setBodies(&contact->b->object, &contact->a->object);
    }
}

void Solver::solve_substep(const Problem& problem, double seconds) {
    for (Contact* contact : problem.contacts) {
        renew_points(*contact, seconds);
    }
    for (JointConstraint* joint : problem.joints) {
        joint->make_rows(seconds);
    }

    const btContactSolverInfo info = settings_for(seconds);
    const auto count = [](const auto& list) { return static_cast<int>(list.size()); };
    solveGroupCacheFriendlySetup(objects_.data(), count(objects_), manifolds_.data(),
                                 count(manifolds_), constraints_.data(), count(constraints_), info,
                                 nullptr);
    start_friction();
    start_joints(problem);
    solveGroupCacheFriendlyIterations(objects_.data(), count(objects_), manifolds_.data(),
                                      count(manifolds_), constraints_.data(), count(constraints_),
                                      info, nullptr);
    finish_joints(problem);
    solveGroupCacheFriendlyFinish(objects_.data(), count(objects_), info);

    for (Contact* contact : problem.contacts) {
        sum_impulses(*contact);
    }
}

// Bullet starts only the normal rows from their last impulses. Without the same for friction and
// joints, a box creeps down a slope and a chain stretches.
void Solver::start_from(btSolverConstraint& row, double impulse) {
    const double change = impulse - row.m_appliedImpulse;
    btSolverBody& a = m_tmpSolverBodyPool[row.m_solverBodyIdA];
    btSolverBody& b = m_tmpSolverBodyPool[row.m_solverBodyIdB];
    a.internalApplyImpulse(row.m_contactNormal1 * a.m_invMass, row.m_angularComponentA, change);
    b.internalApplyImpulse(row.m_contactNormal2 * b.m_invMass, row.m_angularComponentB, change);
    row.m_appliedImpulse = impulse;
}

void Solver::start_friction() {
    for (int i = 0; i < m_tmpSolverContactConstraintPool.size(); ++i) {
        const btSolverConstraint& normal = m_tmpSolverContactConstraintPool[i];
        const auto& point = *static_cast<const btManifoldPoint*>(normal.m_originalContactPoint);
        const double most = point.m_combinedFriction * std::max(point.m_appliedImpulse, 0.0);
        start_from(m_tmpSolverContactFrictionConstraintPool[normal.m_frictionIndex],
                   std::clamp(point.m_appliedImpulseLateral1, -most, most));
        start_from(m_tmpSolverContactFrictionConstraintPool[normal.m_frictionIndex + 1],
                   std::clamp(point.m_appliedImpulseLateral2, -most, most));
    }
}

// Bullet leaves a joint's softness out of the row's mass, which only a stiff row survives.
void Solver::start_joints(const Problem& problem) {
    int next = 0;
    for (JointConstraint* joint : problem.joints) {
        for (const ConstraintRow& own : joint->rows()) {
            btSolverConstraint& row = m_tmpSolverNonContactConstraintPool[next++];
            const double firmness = 1 / (1 + own.softness);
            row.m_jacDiagABInv *= firmness;
            row.m_rhs *= firmness;
            row.m_cfm = own.softness * firmness;
            start_from(row, own.impulse);
        }
    }
}

void Solver::finish_joints(const Problem& problem) {
    int next = 0;
    for (JointConstraint* joint : problem.joints) {
        for (ConstraintRow& own : joint->rows()) {
            own.impulse = m_tmpSolverNonContactConstraintPool[next++].m_appliedImpulse;
        }
        joint->remember_forces();
    }
}

// A gap that closes slows a body before Bullet would see an impact. So blows are finished here, in
// one second of no motion, where a depth stands for the speed at which a point must part.
void Solver::bounce(const Problem& problem) {
    std::vector<Contact*> struck;
    std::vector<btPersistentManifold> copies;
    for (Contact* contact : problem.contacts) {
        if (std::ranges::none_of(std::span(contact->points).first(contact->count()), is_struck)) {
            continue;
        }
        renew_points(*contact, problem.seconds);
        struck.push_back(contact);
        btPersistentManifold& copy = copies.emplace_back(*contact->manifold);
        for (std::size_t i = 0; i < contact->count(); ++i) {
            const Contact::Point& own = contact->points.at(i);
            btManifoldPoint& point = copy.getContactPoint(static_cast<int>(i));
            point.m_distance1 = is_struck(own) ? -contact->restitution * own.speed
                                               : std::max(point.m_distance1, 0.0) / problem.seconds;
            forget_impulses(point);
        }
    }

    manifolds_.resize(copies.size());
    std::ranges::transform(copies, manifolds_.begin(), [](auto& copy) { return &copy; });
    btContactSolverInfo info = settings_for(1);
    info.m_splitImpulse = 0;
    info.m_erp2 = 1;
    solveGroup(nullptr, 0, manifolds_.data(), static_cast<int>(copies.size()), nullptr, 0, info,
               nullptr, nullptr);

    for (std::size_t k = 0; k < struck.size(); ++k) {
        for (std::size_t i = 0; i < struck[k]->count(); ++i) {
            struck[k]->points.at(i).impulse +=
                copies[k].getContactPoint(static_cast<int>(i)).m_appliedImpulse;
        }
    }
}

} // namespace orrery::bullet
