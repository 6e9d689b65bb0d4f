#include "bodies.hpp"

#include "crowding.hpp"

namespace orrery::bullet {
namespace {

constexpr double most_speed = 1e5;
constexpr double most_spin = 1e4;
constexpr double least_mass = 1e-9;
constexpr double most_mass = 1e15;

/// Of one kilogram without a solid collider.
constexpr double bare_inertia = 0.1;

/// Around each collider, so that pairs are known a little before they touch.
constexpr double bounds_margin = 0.005;

/// A leaf is this much wider still, so that a slow body keeps its pairs.
constexpr double leaf_margin = 0.05;

struct Visitor : btDbvt::ICollide {
    explicit Visitor(const std::function<void(Part&)>& given) : visit(&given) {}

    using btDbvt::ICollide::Process;
    void Process(const btDbvtNode* leaf) override { (*visit)(*static_cast<Part*>(leaf->data)); }

    const std::function<void(Part&)>* visit;
};

double kilograms_of(const Part& part) {
    const double kilograms = part.collider.density * part.geometry->volume;
    return part.collider.sensor ? 0 : std::clamp(kilograms, least_mass, most_mass);
}

/// Gives a dynamic body its mass and its frame. Its parts are still in the entity's frame.
void weigh(RigidBody& body) {
    double mass = 0;
    btVector3 centre(0, 0, 0);
    for (const auto& part : body.parts) {
        mass += kilograms_of(*part);
        centre += part->in_body * part->geometry->centre * kilograms_of(*part);
    }

    btMatrix3x3 inertia = btMatrix3x3::getIdentity() * (mass > 0 ? 0 : bare_inertia);
    mass = mass > 0 ? mass : 1;
    centre /= mass;
    for (const auto& part : body.parts) {
        const btMatrix3x3& axes = part->in_body.getBasis();
        inertia += (axes * part->geometry->inertia * axes.transpose() +
                    inertia_of_point(part->in_body * part->geometry->centre - centre)) *
                   (kilograms_of(*part) / mass);
    }
    btMatrix3x3 principal;
    inertia.diagonalize(principal, 1e-12, 64);

    const double given = body.plan.settings.mass;
    mass = std::clamp(given > 0 ? given : mass, least_mass, most_mass);
    body.origin = btTransform(principal, centre).inverse();
    body.moments = btVector3(inertia[0][0], inertia[1][1], inertia[2][2]) * mass;
    body.rigid.setMassProps(mass, body.moments);
}

// Bullet only masks the spin that an impulse gives. That is right for a body that turns alike
// around every axis, so this one is made such a body.
void confine_to_plane(RigidBody& body) {
    const btVector3 axis =
        body.plan.settings.plane == Plane::xy ? btVector3(0, 0, 1) : btVector3(0, 1, 0);
    const btVector3 own = axis * body.rigid.getWorldTransform().getBasis();
    body.rigid.setLinearFactor(splat(1) - axis);
    body.rigid.setAngularFactor(axis);
    body.rigid.setMassProps(body.rigid.getMass(), splat(own.dot(body.moments * own)));
    body.rigid.updateInertiaTensor();
}

} // namespace

void RigidBody::set_velocity(const btVector3& linear, const btVector3& angular) {
    rigid.setLinearVelocity(clamped(linear, most_speed) * rigid.getLinearFactor());
    rigid.setAngularVelocity(clamped(angular, most_spin) * rigid.getAngularFactor());
}

std::vector<std::unique_ptr<RigidBody>> Bodies::follow_tables() {
    read_plans(*tables_, plans_);
    by_slot_.resize(plans_.size());

    std::vector<std::unique_ptr<RigidBody>> gone;
    bool built = false;
    std::size_t overlaps = 0;
    for (std::size_t slot = 0; slot < plans_.size(); ++slot) {
        const BodyPlan& plan = plans_[slot];
        std::unique_ptr<RigidBody>& body = by_slot_[slot];
        bool warned = false;
        if (body != nullptr && !same_build(body->plan, plan)) {
            warned = body->warned && body->plan.entity == plan.entity && plan.disabled;
            retire(*body);
            gone.push_back(std::exchange(body, nullptr));
        }
        if (body == nullptr && plan.entity) {
            body = build(plan);
            body->warned = warned;
            built = true;
            count_overlaps(*body, overlaps);
        } else if (body != nullptr && (!same_row(body->plan.pose, plan.pose) ||
                                       !same_row(body->plan.velocity, plan.velocity))) {
            take_motion(*body, plan);
        }
    }
    if (built || !gone.empty()) {
        list();
    }
    tree_.optimizeIncremental(1);
    return gone;
}

std::unique_ptr<RigidBody> Bodies::build(const BodyPlan& plan) {
    auto body = std::make_unique<RigidBody>();
    body->plan = plan;
    for (const auto& [entity, collider, place] : plan.parts) {
        Part& part = *body->parts.emplace_back(std::make_unique<Part>());
        part.body = body.get();
        part.entity = entity;
        part.collider = collider;
        part.in_body = to_bullet(place);
        try {
            part.geometry = shapes_->geometry_of(collider, place.scale);
        } catch (const Error& error) {
            throw tables_->error(entity, error.what());
        }
        if (body->is_dynamic() && !collider.sensor && !part.geometry->is_convex()) {
            throw tables_->error(entity, "a mesh or a height field cannot be part of a dynamic "
                                         "body; use a hull, or make the body kinematic");
        }
        part.object.setCollisionShape(part.geometry->shape.get());
    }

    if (body->is_dynamic()) {
        weigh(*body);
    } else if (plan.mobility == Mobility::kinematic) {
        body->rigid.setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
    }
    for (const auto& part : body->parts) {
        part->in_body = body->origin * part->in_body;
        body->reach = std::max(body->reach, part->in_body.getOrigin().length() +
                                                part->geometry->shape->getAngularMotionDisc());
    }
    take_motion(*body, plan);
    return body;
}

// Leaves in one spot make a list of Bullet's tree, so a heap is refused while it is being put in.
void Bodies::count_overlaps(const RigidBody& body, std::size_t& overlaps) const {
    for (const auto& part : body.parts) {
        if (part->leaf != nullptr) {
            each_near(part->leaf->volume, [&](Part& /*other*/) { ++overlaps; });
        }
        if (overlaps > most_overlaps) {
            throw crowding_error(*tables_, *part);
        }
    }
}

void Bodies::take_motion(RigidBody& body, const BodyPlan& plan) {
    body.plan.pose = plan.pose;
    body.plan.velocity = plan.velocity;
    body.start = to_bullet(plan.pose) * body.origin.inverse();
    body.rigid.setCenterOfMassTransform(body.start);
    if (body.is_dynamic() && plan.settings.plane != Plane::none) {
        confine_to_plane(body);
    }
    body.set_velocity(to_bullet(plan.velocity.linear), to_bullet(plan.velocity.angular));
    body.edited = true;
    body.wake();
    place_parts(body);
}

void Bodies::place_parts(RigidBody& body, const btVector3& travel, double radians) {
    for (const auto& part : body.parts) {
        const btTransform pose = body.rigid.getWorldTransform() * part->in_body;
        part->object.setWorldTransform(pose);
        if (body.plan.disabled) {
            continue;
        }

        const bool is_ball = body.parts.size() == 1 && part->collider.shape == Shape::sphere;
        const double swell = is_ball && body.is_dynamic() ? 0 : std::min(radians, 1.0) * body.reach;
        part->geometry->shape->getAabb(pose, part->swept.tMins(), part->swept.tMaxs());
        part->swept.Expand(splat(bounds_margin + swell));
        part->swept.SignedExpand(travel);

        btDbvtVolume wide = part->swept;
        if (part->leaf == nullptr) {
            part->leaf = tree_.insert(wide, part.get());
        } else if (tree_.update(part->leaf, wide, travel, leaf_margin)) {
            part->seeks_pairs = true;
        }
    }
}

void Bodies::retire(RigidBody& body) {
    body.gone = true;
    for (const auto& part : body.parts) {
        if (part->leaf != nullptr) {
            tree_.remove(std::exchange(part->leaf, nullptr));
        }
    }
}

void Bodies::list() {
    all_.clear();
    parts_by_slot_.clear();
    for (const auto& body : by_slot_) {
        if (body == nullptr) {
            continue;
        }
        body->index = static_cast<int>(all_.size());
        body->rigid.setWorldArrayIndex(body->index);
        all_.push_back(body.get());
        for (const auto& part : body->parts) {
            const std::size_t slot = part->entity.slot;
            parts_by_slot_.resize(std::max(parts_by_slot_.size(), slot + 1));
            parts_by_slot_[slot] = part.get();
        }
    }
}

Member Bodies::find(Entity entity) const {
    RigidBody* body = entity.slot < by_slot_.size() ? by_slot_[entity.slot].get() : nullptr;
    if (body != nullptr && body->plan.entity == entity) {
        return {body, body->origin};
    }
    const Part* part = entity.slot < parts_by_slot_.size() ? parts_by_slot_[entity.slot] : nullptr;
    return part != nullptr && part->entity == entity ? Member{part->body, part->in_body} : Member{};
}

void Bodies::each_along(const btDbvtVolume& box, const Way& way,
                        const std::function<void(Part&)>& visit) const {
    btVector3 inverse(0, 0, 0);
    std::array<unsigned, 3> signs{};
    for (int axis = 0; axis < 3; ++axis) {
        inverse[axis] = way.direction[axis] != 0 ? 1 / way.direction[axis] : BT_LARGE_FLOAT;
        signs.at(static_cast<std::size_t>(axis)) = inverse[axis] < 0 ? 1 : 0;
    }
    btAlignedObjectArray<const btDbvtNode*> stack;
    Visitor visitor(visit);
    tree_.rayTestInternal(tree_.m_root, box.Center(), box.Center() + way.direction * way.distance,
                          inverse, signs.data(), way.distance, -box.Extents(), box.Extents(), stack,
                          visitor);
}

void Bodies::each_near(const btDbvtVolume& box, const std::function<void(Part&)>& visit) const {
    Visitor visitor(visit);
    tree_.collideTV(tree_.m_root, box, visitor);
}

} // namespace orrery::bullet
