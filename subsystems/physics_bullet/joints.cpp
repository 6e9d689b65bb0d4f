#include "joints.hpp"

namespace orrery::bullet {
namespace {

bool same_frame(const Joint& a, const Joint& b) {
    return a.kind == b.kind && a.body == b.body && a.base == b.base && a.anchor == b.anchor &&
           a.base_anchor == b.base_anchor && a.axis == b.axis;
}

void check_values(const Joint& joint) {
    if (joint.kind > JointKind::fixed) {
        throw Error("joint.kind is not ball, hinge, slider, distance or fixed");
    }
    if (joint.kind < JointKind::distance && joint.axis == Vec3{}) {
        throw Error("joint.axis is zero; give it a direction");
    }
    if (joint.limits.lower > joint.limits.upper) {
        throw Error("joint.limits.lower is above joint.limits.upper");
    }
    if (joint.kind == JointKind::distance && joint.limits.upper < 0) {
        throw Error("joint.limits.upper is negative, and a distance joint's length cannot be");
    }
    if (length(joint.anchor) + length(joint.base_anchor) >= 1e12) {
        throw Error("an anchor of the joint is more than 1e12 m from its entity");
    }
}

} // namespace

Member Joints::end(Entity entity) {
    return entity ? bodies_->find(entity) : Member{&world_};
}

bool Joints::acts(const Joint& joint) {
    const RigidBody* body = end(joint.body).body;
    const RigidBody* base = end(joint.base).body;
    return body != nullptr && base != nullptr && body != base && !body->plan.disabled &&
           !base->plan.disabled && (body->is_dynamic() || base->is_dynamic());
}

// An end is wrong only when it is named. One that goes later leaves the joint slack.
void Joints::check(const Joint& joint, const Joint* before) {
    check_values(joint);
    const World world = tables_->world;
    bool named = false;
    for (const auto& [field, member] :
         {std::pair("joint.body", &Joint::body), std::pair("joint.base", &Joint::base)}) {
        const Entity entity = joint.*member;
        if (before != nullptr && before->*member == entity) {
            continue;
        }
        named = true;
        if (end(entity).body == nullptr) {
            throw Error(field + (" names \"" + world.label(entity)) + "\", which " +
                        (world.alive(entity) ? "has no body and no collider" : "does not exist"));
        }
    }

    const RigidBody* body = end(joint.body).body;
    const RigidBody* base = end(joint.base).body;
    if (!named || body == nullptr || base == nullptr) {
        return;
    }
    if (!body->is_dynamic() && !base->is_dynamic()) {
        throw Error("neither joint.body nor joint.base is a dynamic body");
    }
    if (body == base) {
        throw Error("joint.body and joint.base are both on the body \"" +
                    world.label(body->plan.entity) + "\"");
    }
}

void Joints::frame(JointRow& row) const {
    const auto pose_of = [&](Entity entity) {
        return entity ? tables_->world.world_transform(entity) : Transform{};
    };
    const Joint& joint = row.joint;
    const Transform body = pose_of(joint.body);
    const Transform base = pose_of(joint.base);
    const btVector3 x(1, 0, 0);
    const btVector3 axis = joint.axis != Vec3{} ? to_bullet(joint.axis).normalized() : x;
    row.body_anchor = joint.anchor * widen(body.scale);
    row.body_rotation = to_quat(shortestArcQuat(x, axis));

    const btTransform on_base = to_bullet(base).inverseTimes(to_bullet(body)) *
                                to_bullet(Transform{row.body_anchor, row.body_rotation});
    row.base_anchor = joint.kind == JointKind::distance ? joint.base_anchor * widen(base.scale)
                                                        : to_dvec3(on_base.getOrigin());
    row.base_rotation = to_quat(on_base.getRotation());
    row.first_length = to_float(on_base.getOrigin().distance(to_bullet(row.base_anchor)));
    row.framed = true;
}

void Joints::disturb(const Joint& joint) const {
    for (const Entity entity : {joint.body, joint.base}) {
        if (RigidBody* body = bodies_->find(entity).body) {
            body->wake();
        }
    }
}

void Joints::renew(Entity entity, const Joint& joint) {
    const JointRow* before = tables_->joint_rows.at(entity.slot);
    const bool slack = !acts(joint);
    if (before != nullptr && same_row(before->joint, joint) && before->slack == slack) {
        return;
    }
    try {
        check(joint, before != nullptr ? &before->joint : nullptr);
    } catch (const Error& error) {
        throw tables_->error(entity, error.what());
    }

    JointRow row = before != nullptr && same_frame(before->joint, joint) ? *before : JointRow{};
    if (before != nullptr) {
        disturb(before->joint);
    }
    disturb(joint);
    row.entity = entity;
    row.joint = joint;
    row.slack = slack;
    if (slack) {
        row.forces = {};
    } else if (!row.framed) {
        frame(row);
    }
    if (JointState* state = tables_->joint_states.edit(entity); state != nullptr && slack) {
        *state = {.position = state->position, .swing = state->swing, .slack = true};
    } else if (state == nullptr) {
        tables_->joint_states.attach(entity, {.slack = slack});
    }
    tables_->joint_rows.put(entity.slot, row);
}

void Joints::take_edits() {
    std::vector<JointRow> gone;
    tables_->joint_rows.each([&](std::uint32_t /*slot*/, const JointRow& row) {
        if (tables_->joints.find(row.entity) == nullptr) {
            gone.push_back(row);
        }
    });
    for (const JointRow& row : gone) {
        disturb(row.joint);
        tables_->joint_states.detach(row.entity);
        tables_->joint_rows.erase(row.entity.slot);
    }
    tables_->joints.each([&](std::uint32_t slot, const Joint& joint) {
        renew(tables_->world.entity_at(slot), joint);
    });
}

Constraints Joints::constraints() {
    Constraints all;
    tables_->joint_rows.each([&](std::uint32_t /*slot*/, const JointRow& row) {
        if (!row.slack && acts(row.joint)) {
            all.push_back(
                std::make_unique<JointConstraint>(row, end(row.joint.body), end(row.joint.base)));
        }
    });
    return all;
}

void Joints::store(JointConstraint& constraint) const {
    const JointState state = constraint.state();
    const Entity entity = constraint.row().entity;
    if (JointState* row = tables_->joint_states.edit(entity)) {
        *row = state;
    } else {
        tables_->joint_states.attach(entity, state);
    }
    tables_->joint_rows.put(entity.slot, constraint.row());
}

} // namespace orrery::bullet
