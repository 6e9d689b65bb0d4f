#include "frames.hpp"

#include "world/digest.hpp"

#include <string>

namespace orrery::physics {
namespace {

/// Within this, the squares of an anchor's lever fit the solver's numbers.
constexpr double farthest_anchor = 1e12;

const Object* find_end(Entity entity, const Objects& objects) {
    static const Object world{.body_slot = UINT32_MAX, .scale = {1, 1, 1}};
    return entity ? objects.find(entity) : &world;
}

void check_fields(const Joint& joint) {
    const bool has_axis = joint.kind != JointKind::distance && joint.kind != JointKind::fixed;
    if (joint.kind > JointKind::fixed) {
        throw Error("joint.kind is not ball, hinge, slider, distance or fixed");
    }
    if (has_axis && joint.axis == Vec3{}) {
        throw Error("joint.axis is zero; give it a direction");
    }
    if (joint.limits.lower > joint.limits.upper) {
        throw Error("joint.limits.lower is above joint.limits.upper");
    }
    if (joint.kind == JointKind::distance && joint.limits.upper < 0) {
        throw Error("joint.limits.upper is negative, and a distance joint's length cannot be");
    }
    if (!(length(joint.anchor) + length(joint.base_anchor) < farthest_anchor)) {
        throw Error("an anchor of the joint is more than 1e12 m from its entity");
    }
}

void check_end(std::string_view field, Entity end, World world, const Objects& objects) {
    if (find_end(end, objects) == nullptr) {
        throw Error(std::string(field) + " names \"" + world.label(end) + "\", which " +
                    (world.alive(end) ? "has no body and no collider" : "does not exist"));
    }
}

void check_ends(const Joint& joint, const JointRecord* before, World world,
                const Objects& objects) {
    const bool new_body = before == nullptr || before->body != joint.body;
    const bool new_base = before == nullptr || before->base != joint.base;
    if (new_body) {
        check_end("joint.body", joint.body, world, objects);
    }
    if (new_base) {
        check_end("joint.base", joint.base, world, objects);
    }

    const Object* body = find_end(joint.body, objects);
    const Object* base = find_end(joint.base, objects);
    if ((!new_body && !new_base) || body == nullptr || base == nullptr) {
        return;
    }
    if (!body->is_dynamic() && !base->is_dynamic()) {
        throw Error("neither joint.body nor joint.base is a dynamic body");
    }
    if (body->body_slot == base->body_slot) {
        throw Error("joint.body and joint.base are both on the body \"" +
                    world.label(objects.body_of(*body).entity) + "\"");
    }
}

std::uint64_t frame_fingerprint(const Joint& joint) {
    return digest(Joint{.kind = joint.kind,
                        .body = joint.body,
                        .base = joint.base,
                        .anchor = joint.anchor,
                        .base_anchor = joint.base_anchor,
                        .axis = joint.axis});
}

/// The shortest turn from X to `axis`, or no turn if that is zero.
Quat frame_along(Vec3 axis) {
    const Vec3 unit = narrow(normalize(widen(axis)));
    if (unit.x < 0) {
        return normalize(Quat{0, unit.z, -unit.y, 1 - unit.x}) * Quat{0, 0, 1, 0};
    }
    return normalize(Quat{0, -unit.z, unit.y, 1 + unit.x});
}

} // namespace

std::optional<Ends> ends_of(const JointRecord& record, const Objects& objects) {
    const Object* body = find_end(record.body, objects);
    const Object* base = find_end(record.base, objects);
    if (body == nullptr || base == nullptr || body->disabled || base->disabled ||
        body->body_slot == base->body_slot || (!body->is_dynamic() && !base->is_dynamic())) {
        return std::nullopt;
    }
    return Ends{body, base};
}

JointRecord renewed_record(const Tables& tables, const Objects& objects, std::uint32_t slot,
                           const JointRecord* before) {
    const Entity entity = tables.world.entity_at(slot);
    const Joint& joint = *tables.joints.at(slot);
    if (before != nullptr && before->entity != entity) {
        before = nullptr;
    }
    try {
        check_fields(joint);
        check_ends(joint, before, tables.world, objects);
    } catch (const Error& error) {
        throw error_at(tables.world, entity, error.what());
    }

    const std::uint64_t frame = frame_fingerprint(joint);
    JointRecord record{entity, joint.body, joint.base, 0, frame};
    if (before != nullptr && before->frame_fingerprint == frame) {
        record = *before;
    }
    record.fingerprint = digest(joint);
    record.collide = joint.collide;
    return record;
}

void capture(JointRecord& record, const Joint& joint, Ends ends) {
    const Object& body = *ends.body;
    const Object& base = *ends.base;
    record.on_body = {joint.anchor * widen(body.scale), frame_along(joint.axis)};

    const DVec3 anchor = anchor_of(record.on_body, body);
    record.on_base = {joint.kind == JointKind::distance
                          ? joint.base_anchor * widen(base.scale)
                          : inverse(base.rotation) * (anchor - base.position),
                      normalize(inverse(base.rotation) * body.rotation * record.on_body.rotation)};
    record.first_length = static_cast<float>(length(anchor - anchor_of(record.on_base, base)));
    record.captured = true;
}

void admit_joints(const Tables& tables, const Objects& objects) {
    tables.joints.each([&](std::uint32_t slot, const Joint& /*joint*/) {
        if (tables.joint_records.at(slot) == nullptr) {
            tables.joint_records.put(slot, renewed_record(tables, objects, slot, nullptr));
            tables.joint_states.attach(tables.world.entity_at(slot));
        }
    });
}

} // namespace orrery::physics
