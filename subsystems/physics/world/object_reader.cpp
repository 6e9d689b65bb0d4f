#include "object_reader.hpp"

#include "digest.hpp"
#include "motion.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

namespace orrery::physics {
namespace {

constexpr float most_gravity_scale = 1000;

template <class T> T value_or_default(const T* row) {
    return row != nullptr ? *row : T{};
}

/// One that the last step left is passed as it is, which saves a square root and four divisions.
Quat unit(Quat q) {
    const float excess = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1;
    return std::abs(excess) < 1e-6F ? q : normalize(q);
}

/// A part is held this near its body, as a size is held, so that its bounds stay finite.
Vec3 held_near(DVec3 offset) {
    const auto part = [](double value) { return std::max(-1e7, std::min(1e7, value)); };
    return narrow({part(offset.x), part(offset.y), part(offset.z)});
}

/// How the velocities of an entity and its ancestors, each in its parent's frame, carry `point`.
/// Nothing if none of them has one.
std::optional<Velocity> carrying_velocity(const Tables& tables, Entity entity, DVec3 point) {
    std::optional<Velocity> sum;
    while (tables.world.alive(entity)) {
        const Entity parent = value_or_default(tables.parents.at(entity.slot)).entity;
        if (const Velocity* row = tables.velocities.at(entity.slot)) {
            const Transform frame =
                tables.world.alive(parent) ? tables.world.world_transform(parent) : Transform{};
            const Velocity own = limit_speed(*row);
            const Vec3 angular = frame.rotation * own.angular;
            const Vec3 arm = held_near(point - tables.world.world_transform(entity).position);
            const Velocity before = sum.value_or(Velocity{});
            sum = {before.linear + storable(frame.rotation * (frame.scale * own.linear)) +
                       cross(angular, arm),
                   before.angular + angular};
        }
        entity = parent;
    }
    return sum;
}

Mobility mobility_of(const Body* body, const Velocity* velocity) {
    if (body != nullptr) {
        return body->kind == BodyKind::dynamic ? Mobility::dynamic : Mobility::kinematic;
    }
    return velocity != nullptr ? Mobility::kinematic : Mobility::fixed;
}

Body limited(Body body) {
    body.gravity_scale = std::clamp(body.gravity_scale, -most_gravity_scale, most_gravity_scale);
    body.linear_damping = std::max(body.linear_damping, 0.0F);
    body.angular_damping = std::max(body.angular_damping, 0.0F);
    return body;
}

bool is_outside(DVec3 position, Vec3 bounds) {
    const bool inside = std::abs(position.x) <= bounds.x && std::abs(position.y) <= bounds.y &&
                        std::abs(position.z) <= bounds.z;
    return !inside;
}

void measure(Object& body) {
    body.mass = body.is_dynamic() ? weigh(body) : BodyMass{};
    body.body_reach = 0;
    body.thinness = std::numeric_limits<float>::max();
    each_member(std::as_const(body), [&](const Object& collider) {
        if (collider.is_solid()) {
            const Vec3 origin = collider.is_part() ? collider.local_position : Vec3{};
            body.body_reach =
                std::max(body.body_reach, length(origin - body.mass.centre) + collider.reach);
            body.thinness = std::min(body.thinness, collider.core.radius);
        }
    });
}

void carry(const Object& body, Object& part) {
    const Vec3 offset = body.rotation * part.local_position;
    part.position = body.position + widen(offset);
    part.rotation = body.rotation * part.local_rotation;
    part.arm = body.arm + offset;
    part.disabled = body.disabled;
    part.asleep = body.asleep;
    part.wave = body.wave;
    part.index = body.index;
}

void predict(Object& collider, const Object& body, const Step& step) {
    const Velocity& velocity = body.velocity;
    collider.drift = velocity.linear + cross(velocity.angular, collider.arm);
    if (!collider.has_collider || collider.disabled) {
        collider.bounds = {};
        return;
    }

    // A ball that turns around its own centre stays where it is.
    const float own_reach = collider.geometry.shape == Shape::sphere ? 0 : collider.reach;
    const float lever = own_reach + (collider.arm != Vec3{} ? length(collider.arm) : 0);
    collider.swell = lever > 0 ? lever * std::min(length(velocity.angular) * step.dt, 1.0F) : 0;

    const float weight = body.is_dynamic() ? body.settings.gravity_scale : 0;
    const Vec3 travel = (collider.drift + step.gravity * (weight * step.dt)) * step.dt;
    const Bounds now = bounds_of(collider.geometry, collider.rotation);
    collider.bounds =
        place(sweep(inflate(now, collider.swell + contact_margin / 2), travel), collider.position);
}

bool is_replaced(const Object& object, Entity body) {
    const ObjectRecord& before = object.record;
    return before.entity != object.entity || before.body != body ||
           before.mobility != object.mobility || before.has_collider != object.has_collider ||
           before.sensor != object.sensor || before.disabled != object.disabled;
}

Difference difference_of(const Object& object, const Object& body) {
    if (is_replaced(object, body.entity)) {
        return Difference::replaced;
    }
    if (object.disabled || (!object.is_part() && object.is_dynamic() && !object.asleep)) {
        return Difference::none;
    }
    const bool edited = object.record.fingerprint != (object.shape_digest ^ object.pose_digest) ||
                        (!object.is_part() && is_moving(object.velocity));
    return edited ? Difference::edited : Difference::none;
}

} // namespace

/// Where an entity is: in the world or, for a part, in its body's frame at the world's scale.
struct ObjectReader::Placement {
    Transform transform;
    Velocity velocity;
    Mobility mobility = Mobility::fixed;
};

ObjectReader::ObjectReader(const Tables& tables, ShapeLibrary& shapes, std::uint32_t block)
    : tables_(tables), shapes_(shapes), occupants_(tables.occupants, block),
      parents_(tables.parents, block), transforms_(tables.transforms, block),
      velocities_(tables.velocities, block), bodies_(tables.bodies, block),
      colliders_(tables.colliders, block), records_(tables.objects, block) {}

bool ObjectReader::read(Object& object, std::uint32_t slot, bool rebuilt) {
    const Mobility mobility_before = object.mobility;
    const bool is_child = parents_.at(slot) != nullptr;
    object.entity = {slot, occupants_.at(slot)->generation};
    object.body_slot = slot;
    object.root_slot = slot;
    object.has_body = bodies_.at(slot) != nullptr;
    object.record = value_or_default(records_.at(slot));

    const Transform own = value_or_default(transforms_.at(slot));
    const auto [transform, velocity, mobility] =
        is_child ? follow_ancestors(object, own)
                 : Placement{own, value_or_default(velocities_.at(slot)),
                             mobility_of(bodies_.at(slot), velocities_.at(slot))};
    object.mobility = mobility;
    if (object.is_part()) {
        object.local_position = held_near(transform.position);
        object.local_rotation = unit(transform.rotation);
    } else {
        object.position = transform.position;
        object.rotation = unit(transform.rotation);
        object.velocity = limit_speed(velocity);
    }

    const bool flies = object.is_dynamic() && !object.is_part() && !object.record.asleep;
    object.pose_digest = flies ? 0 : digest(transform);
    const bool may_differ = rebuilt || is_child || transform.scale != object.scale;
    return (may_differ && read_shape(object, transform.scale)) || mobility != mobility_before;
}

ObjectReader::Placement ObjectReader::follow_ancestors(Object& object, const Transform& own) {
    const std::uint32_t slot = object.entity.slot;
    const Body* body = bodies_.at(slot);
    Transform in_body = own;
    Entity owner;

    const Entity parent = parents_.at(slot)->entity;
    for (Entity above = parent; tables_.world.alive(above);
         above = value_or_default(tables_.parents.at(above.slot)).entity) {
        object.root_slot = above.slot;
        ancestors_.push_back(above.slot);
        if (body != nullptr) {
            continue;
        }
        body = tables_.bodies.at(above.slot);
        if (body != nullptr) {
            owner = above;
        } else {
            in_body = compose(value_or_default(tables_.transforms.at(above.slot)), in_body);
        }
    }

    if (owner) {
        object.body_slot = owner.slot;
        const Vec3 scale = tables_.world.world_transform(owner).scale;
        return {compose({.scale = scale}, in_body), {}, mobility_of(body, nullptr)};
    }
    const Transform placed = compose(tables_.world.world_transform(parent), own);
    const std::optional velocity = carrying_velocity(tables_, object.entity, placed.position);
    return {placed, velocity.value_or(Velocity{}),
            mobility_of(body, velocity ? &*velocity : nullptr)};
}

bool ObjectReader::read_shape(Object& object, Vec3 scale) const {
    const Collider* collider = colliders_.at(object.entity.slot);
    const Body body = value_or_default(bodies_.at(object.entity.slot));
    const std::uint64_t now =
        digest(scale, digest(body, collider != nullptr ? digest(*collider) : 0));
    if (now == object.shape_digest) {
        return false;
    }

    object.shape_digest = now;
    object.scale = scale;
    object.settings = limited(body);
    object.has_collider = collider != nullptr;
    object.sensor = collider != nullptr && collider->sensor;
    if (collider == nullptr) {
        object.geometry = {};
        return true;
    }

    try {
        object.geometry =
            shapes_.geometry_of(*collider, tables_.world.text(collider->file.name), scale);
    } catch (const Error& error) {
        throw error_at(tables_.world, object.entity, error.what());
    }
    object.layer = collider->layer;
    object.mask = collider->mask;
    object.density = collider->density;
    object.friction = std::clamp(collider->friction, 0.0F, most_friction);
    object.restitution = std::clamp(collider->restitution, 0.0F, 1.0F);
    object.reach = reach(object.geometry);
    object.core = object.geometry.is_convex() ? core_of(object.geometry) : Ball{};
    return true;
}

void ObjectReader::clear(Object& object, std::uint32_t slot) const {
    object = {.body_slot = slot,
              .record = value_or_default(records_.at(slot)),
              .parts = std::move(object.parts),
              .difference = records_.at(slot) != nullptr ? Difference::replaced : Difference::none};
}

void assemble(Object& body, const Step& step, bool reshaped) {
    if (reshaped) {
        measure(body);
    }
    if (body.is_dynamic() && body.settings.plane != Plane::none) {
        body.velocity = {body.velocity.linear * free_axes(body.settings.plane),
                         body.velocity.angular * free_turns(body.settings.plane)};
    }
    body.arm = body.mass.centre != Vec3{} ? body.rotation * -body.mass.centre : Vec3{};
    body.disabled = is_outside(body.position, step.bounds);

    const bool replaced = is_replaced(body, body.entity);
    body.asleep = body.is_dynamic() && body.record.asleep && !replaced;
    body.still_seconds = replaced ? 0 : body.record.still_seconds;
    const bool moves = body.is_dynamic() ? !body.asleep : is_moving(body.velocity);
    body.wave = moves && !body.disabled ? 1 : 0;
    body.index = body.wave == 1 ? body.index : 0;

    each_member(body, [&](Object& member) {
        if (member.is_part()) {
            carry(body, member);
        }
        predict(member, body, step);
        member.difference = difference_of(member, body);
    });
}

ObjectRecord fresh_record(const Object& object, Entity body) {
    const bool flies = object.is_dynamic() && !object.is_part();
    return {.entity = object.entity,
            .body = body,
            .fingerprint = flies ? 0 : object.shape_digest ^ object.pose_digest,
            .mobility = object.mobility,
            .has_collider = object.has_collider,
            .sensor = object.sensor,
            .disabled = object.disabled};
}

std::uint64_t fingerprint(const Object& object, const Transform& transform) {
    return object.shape_digest ^ digest(transform);
}

} // namespace orrery::physics
