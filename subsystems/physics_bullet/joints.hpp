// From the tables of joints to constraints, and back.
#pragma once

#include "contacts.hpp"
#include "joint_constraint.hpp"

namespace orrery::bullet {

using Constraints = std::vector<std::unique_ptr<JointConstraint>>;

class Joints {
public:
    Joints(const Tables& tables, const Bodies& bodies) : tables_(&tables), bodies_(&bodies) {}

    /// Checks and frames the joints that are new or edited, and wakes the ends of whichever have
    /// changed, gone or turned slack.
    void take_edits();

    /// One for each joint that is not slack.
    [[nodiscard]] Constraints constraints();

    void store(JointConstraint& constraint) const;

private:
    [[nodiscard]] Member end(Entity entity);
    [[nodiscard]] bool acts(const Joint& joint);
    void check(const Joint& joint, const Joint* before);
    void renew(Entity entity, const Joint& joint);
    void frame(JointRow& row) const;
    void disturb(const Joint& joint) const;

    const Tables* tables_;
    const Bodies* bodies_;
    RigidBody world_{.edited = false}; ///< Bullet's own fixed body is shared by all engines.
};

} // namespace orrery::bullet
