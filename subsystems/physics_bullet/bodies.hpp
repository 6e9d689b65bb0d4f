// Bullet's bodies and its tree of bounds, kept in step with the tables.
//
// Each collider is a collision object of its own, and no child of a compound shape, so that it has
// its own layers, material and events.
#pragma once

#include "plans.hpp"
#include "proximity.hpp"

#include <BulletCollision/BroadphaseCollision/btDbvt.h>
#include <BulletDynamics/Dynamics/btRigidBody.h>

namespace orrery::bullet {

struct RigidBody;

struct Part {
    RigidBody* body = nullptr;
    Entity entity;
    Collider collider;
    std::shared_ptr<const Geometry> geometry;
    btTransform in_body = btTransform::getIdentity(); ///< In the frame of `body->rigid`.
    btCollisionObject object;

    btDbvtVolume swept{};       ///< All that it may reach in this tick.
    btDbvtNode* leaf = nullptr; ///< It encloses `swept`. Null while the body is disabled.
    bool seeks_pairs = true;    ///< The leaf has changed since pairs were last found.

    [[nodiscard]] Posed posed() const { return {*geometry, object.getWorldTransform()}; }
};

struct RigidBody {
    BodyPlan plan; ///< With the pose and velocity that were last read or written.

    /// Its frame is at the centre of mass, along the principal axes.
    btRigidBody rigid{0, nullptr, nullptr};
    btTransform origin = btTransform::getIdentity(); ///< The entity's frame, in that one.
    btVector3 moments{0, 0, 0};
    double reach = 0;
    std::vector<std::unique_ptr<Part>> parts;

    bool gone = false;
    bool edited = true;  ///< Since the last step, so that what it touches must wake.
    bool warned = false; ///< That it is disabled.
    bool asleep = false;
    double still_seconds = 0;

    /// The rest is of the step under way.
    int index = 0; ///< In `Bodies::all`.
    btTransform start = btTransform::getIdentity();
    btVector3 travel{0, 0, 0}; ///< What its velocity and gravity predict.
    btVector3 turn{0, 0, 0};   ///< Since `start`.
    btVector3 force{0, 0, 0};
    btVector3 torque{0, 0, 0};

    [[nodiscard]] bool is_dynamic() const { return plan.mobility == Mobility::dynamic; }
    [[nodiscard]] bool moves() const {
        return !plan.disabled && (is_dynamic() ? !asleep : is_moving(plan.velocity));
    }

    /// Whether what it touches or is joined to must wake, beyond its island.
    [[nodiscard]] bool disturbs() const { return edited || (!is_dynamic() && moves()); }

    [[nodiscard]] const btVector3& centre() const { return rigid.getCenterOfMassPosition(); }
    [[nodiscard]] btVector3 shift() const { return centre() - start.getOrigin(); }

    /// How an impulse changes its spin, without the turns that its plane forbids.
    [[nodiscard]] btMatrix3x3 inverse_inertia() const {
        return rigid.getInvInertiaTensorWorld().scaled(rigid.getAngularFactor());
    }

    void wake() {
        asleep = false;
        still_seconds = 0;
    }

    /// Keeps to its plane, and to the greatest speeds.
    void set_velocity(const btVector3& linear, const btVector3& angular);
};

/// A body or one of its colliders.
struct Member {
    RigidBody* body = nullptr;
    btTransform in_body = btTransform::getIdentity();
};

class Bodies {
public:
    Bodies(const Tables& tables, Shapes& shapes) : tables_(&tables), shapes_(&shapes) {}

    /// Takes over whatever differs in the tables. It returns the bodies that are gone, which must
    /// live until nothing points to them.
    [[nodiscard]] std::vector<std::unique_ptr<RigidBody>> follow_tables();

    /// Puts the body's colliders where it is, with bounds that allow for a move and a turn.
    void place_parts(RigidBody& body, const btVector3& travel = {0, 0, 0}, double radians = 0);

    /// In order of slot.
    [[nodiscard]] const std::vector<RigidBody*>& all() const { return all_; }

    /// It has no body if the entity is neither a body nor a collider.
    [[nodiscard]] Member find(Entity entity) const;

    /// Any thread. Visits the colliders that a box may meet on its way.
    void each_along(const btDbvtVolume& box, const Way& way,
                    const std::function<void(Part&)>& visit) const;

    /// Any thread. Visits those whose leaves overlap a box.
    void each_near(const btDbvtVolume& box, const std::function<void(Part&)>& visit) const;

private:
    [[nodiscard]] std::unique_ptr<RigidBody> build(const BodyPlan& plan);
    void count_overlaps(const RigidBody& body, std::size_t& overlaps) const;
    void take_motion(RigidBody& body, const BodyPlan& plan);
    void retire(RigidBody& body);
    void list();

    const Tables* tables_;
    Shapes* shapes_;
    btDbvt tree_;
    std::vector<BodyPlan> plans_;
    std::vector<std::unique_ptr<RigidBody>> by_slot_;
    std::vector<Part*> parts_by_slot_;
    std::vector<RigidBody*> all_;
};

} // namespace orrery::bullet
