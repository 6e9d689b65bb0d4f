// The stages of a step.
#include "simulation.hpp"

#include "events.hpp"

#include <BulletCollision/CollisionShapes/btSphereShape.h>

namespace orrery::bullet {
namespace {

constexpr double still_speed = 0.03;
constexpr double seconds_to_sleep = 0.5;

template <class... Rows> bool any_changed(std::uint64_t cursor, const Read<Rows>&... tables) {
    bool changed = false;
    (tables.changed_since(cursor, [&](orr_run /*rows*/) { changed = true; }), ...);
    return changed;
}

bool is_driven(const Joint& joint) {
    return joint.kind != JointKind::ball && joint.kind != JointKind::fixed &&
           joint.motor.speed != 0 && joint.motor.max_force > 0;
}

/// Of its fastest point, or more. A body that is pushed out of an overlap moves with no velocity.
double speed_of(const RigidBody& body, double seconds) {
    return std::max(body.rigid.getLinearVelocity().length(), body.shift().length() / seconds) +
           body.rigid.getAngularVelocity().length() * std::max(body.reach, 0.1);
}

} // namespace

void Simulation::refresh() {
    const Tables& t = *tables_;
    const std::optional last = std::exchange(cursor_, t.world.change_cursor());
    if (last && !any_changed(*last, t.occupants, t.parents, t.settings, t.bodies, t.colliders,
                             t.transforms, t.velocities)) {
        return;
    }
    if (const std::vector gone = bodies_.follow_tables(); !gone.empty()) {
        contacts_.forget_gone();
    }
}

void Simulation::step(const Hooks& hooks) {
    Problem problem;
    Constraints joints;
    {
        const Zone zone(host_, "load");
        refresh();
        take_settings(problem);
        take_pushes();
        joints_.take_edits();
        joints = joints_.constraints();
        take_joints(joints);
    }
    {
        const Zone zone(host_, "contacts");
        predict(problem);
        contacts_.collide(bodies_, exemptions_);
        wake_islands(joints);
    }
    {
        const Zone zone(host_, "solve");
        gather(problem, joints, hooks);
        solver_.run(problem, hooks);
    }
    const Zone zone(host_, "store");
    arrive(problem);
    contacts_.judge();
    emit_events(*tables_, contacts_);
    put_to_sleep(problem);
    store(problem);
}

void Simulation::take_settings(Problem& problem) {
    const PhysicsSettings before = std::exchange(settings_, tables_->settings.get());
    const bool changed = before.gravity != settings_.gravity || before.sleep != settings_.sleep;
    problem.seconds = 1.0 / tables_->clock.get().tick_rate;
    problem.substeps = std::clamp(settings_.substeps, 1U, 64U);
    problem.gravity = clamped(to_bullet(settings_.gravity), 1e6);

    for (RigidBody* body : bodies_.all()) {
        if (changed) {
            body->wake();
        }
        if (body->plan.disabled && !std::exchange(body->warned, true)) {
            host_.warn(tables_
                           ->error(body->plan.entity, "it is outside physics.bounds, and is "
                                                      "disabled until it is moved back")
                           .what());
        }
    }
}

void Simulation::take_pushes() {
    const auto load = [&](Entity entity, Vec3 force, Vec3 torque) -> RigidBody* {
        RigidBody* body = bodies_.find(entity).body;
        if (body != nullptr) {
            body->force += to_bullet(force);
            body->torque += to_bullet(torque);
            body->wake();
        }
        return body;
    };

    std::vector<std::uint32_t> pushed;
    tables_->forces.each([&](std::uint32_t slot, const Force& force) {
        if (is_moving({force.linear, force.torque}) ||
            is_moving({force.impulse, force.angular_impulse})) {
            pushed.push_back(slot);
        }
    });
    for (const std::uint32_t slot : pushed) {
        const Force force = *tables_->forces.at(slot);
        RigidBody* body = load(tables_->world.entity_at(slot), force.linear, force.torque);
        if (body != nullptr && body->is_dynamic()) {
            body->rigid.applyCentralImpulse(to_bullet(force.impulse));
            body->rigid.applyTorqueImpulse(to_bullet(force.angular_impulse));
            body->set_velocity(body->rigid.getLinearVelocity(), body->rigid.getAngularVelocity());
        }
        if (is_moving({force.impulse, force.angular_impulse})) {
            *tables_->forces.edit_at(slot) = {force.linear, force.torque};
        }
    }

    // A push on what is not dynamic wakes all that lies on it.
    tables_->pushes.each([&](std::uint32_t /*slot*/, const PushRow& push) {
        if (RigidBody* body = load(push.body, push.force, push.torque)) {
            body->edited = body->edited || !body->is_dynamic();
        }
    });
    if (tables_->pushes.size() > 0) {
        tables_->pushes.erase(0, ORR_MAX_ROWS);
    }
}

void Simulation::take_joints(const Constraints& joints) {
    exemptions_.clear();
    for (const auto& joint : joints) {
        RigidBody& body = joint->body();
        RigidBody& base = joint->base();
        if (!joint->row().joint.collide && body.plan.entity && base.plan.entity) {
            exemptions_.insert(pair_key(body.plan.entity, base.plan.entity));
        }
        if (is_driven(joint->row().joint) || body.disturbs() || base.disturbs()) {
            body.wake();
            base.wake();
        }
    }
}

void Simulation::predict(const Problem& problem) {
    for (RigidBody* body : bodies_.all()) {
        body->travel.setZero();
        if (!body->moves()) {
            continue;
        }
        const btRigidBody& rigid = body->rigid;
        const btVector3 gain = fall_of(*body, problem.gravity) + body->force * rigid.getInvMass();
        body->travel =
            clamped(rigid.getLinearVelocity() + gain * problem.seconds, 1e5) * problem.seconds;
        bodies_.place_parts(*body, body->travel,
                            rigid.getAngularVelocity().length() * problem.seconds);
    }
}

void Simulation::wake_islands(const Constraints& joints) {
    islands_.reset(static_cast<int>(bodies_.all().size()));
    const auto join = [&](const RigidBody& one, const RigidBody& other) {
        if (one.is_dynamic() && other.is_dynamic()) {
            islands_.unite(one.index, other.index);
        }
    };
    for (const auto& [key, contact] : contacts_.all()) {
        if (contact.count() > 0) {
            join(*contact.a->body, *contact.b->body);
        }
    }
    for (const auto& joint : joints) {
        join(joint->body(), joint->base());
    }

    std::vector<bool> awake(bodies_.all().size());
    const auto island_is_awake = [&](const RigidBody& body) {
        return awake[static_cast<std::size_t>(islands_.find(body.index))];
    };
    for (const RigidBody* body : bodies_.all()) {
        if (!body->asleep) {
            island_is_awake(*body) = true;
        }
    }
    for (RigidBody* body : bodies_.all()) {
        if (body->asleep && island_is_awake(*body)) {
            body->wake();
        }
    }
}

void Simulation::gather(Problem& problem, const Constraints& joints, const Hooks& hooks) {
    for (RigidBody* body : bodies_.all()) {
        if (body->moves()) {
            (body->is_dynamic() ? problem.dynamic : problem.kinematic).push_back(body);
        }
    }
    for (const auto& joint : joints) {
        if (joint->body().moves() || joint->base().moves()) {
            problem.joints.push_back(joint.get());
        }
    }
    problem.contacts = contacts_.prepare();
    hooks.adjust(problem.contacts);
    std::erase_if(problem.contacts, [](const Contact* contact) { return !contact->enabled; });
}

void Simulation::arrive(const Problem& problem) {
    for (const auto* moved : {&problem.dynamic, &problem.kinematic}) {
        for (RigidBody* body : *moved) {
            bodies_.place_parts(*body);
        }
    }
    for (RigidBody* body : problem.dynamic) {
        stop_at_walls(*body);
    }
}

// Contacts lie along the predicted path, and a blow within the tick can send a body along another.
// A small ball inside each of its colliders is swept along the path that it took.
void Simulation::stop_at_walls(RigidBody& body) {
    const btVector3 shift = body.shift();
    const double distance = shift.length();
    double clear = distance;
    for (const auto& part : body.parts) {
        const double radius = part->geometry->inner_radius / 2;
        if (part->collider.sensor || distance <= radius) {
            continue;
        }
        const btSphereShape core(radius);
        const btVector3 from = body.start * (part->in_body * part->geometry->centre);
        const Way way{shift / distance, distance};
        bodies_.each_along(btDbvtVolume::FromCR(from, radius), way, [&](const Part& wall) {
            const auto pair = contacts_.all().find(pair_key(part->entity, wall.entity));
            const bool stops =
                (body.plan.settings.bullet || wall.body->plan.mobility == Mobility::fixed) &&
                !wall.collider.sensor && can_meet(*part, wall) &&
                !exemptions_.contains(pair_key(body.plan.entity, wall.body->plan.entity)) &&
                (pair == contacts_.all().end() || pair->second.enabled);
            const std::optional hit =
                stops
                    ? cast_shape(wall.posed(), core, shifted(btTransform::getIdentity(), from), way)
                    : std::nullopt;
            clear = hit && hit->distance > 0 ? std::min(clear, hit->distance) : clear;
        });
    }
    if (clear < distance) {
        body.rigid.translate(shift * (clear / distance - 1));
        bodies_.place_parts(body);
    }
}

void Simulation::put_to_sleep(const Problem& problem) {
    std::set<int> held;
    std::set<int> restless;
    for (const Contact* contact : problem.contacts) {
        held.insert(islands_.find(contact->b->body->index));
    }
    for (const JointConstraint* joint : problem.joints) {
        held.insert(
            islands_.find((joint->body().is_dynamic() ? joint->body() : joint->base()).index));
    }
    for (RigidBody* body : problem.dynamic) {
        const int island = islands_.find(body->index);
        const bool still =
            speed_of(*body, problem.seconds) <= (held.contains(island) ? still_speed : 0);
        body->still_seconds = still ? body->still_seconds + problem.seconds : 0;
        if (!settings_.sleep || body->still_seconds < seconds_to_sleep) {
            restless.insert(island);
        }
    }
    for (RigidBody* body : problem.dynamic) {
        if (!restless.contains(islands_.find(body->index))) {
            body->asleep = true;
            body->set_velocity({0, 0, 0}, {0, 0, 0});
        }
    }
}

void Simulation::store(const Problem& problem) {
    for (RigidBody* body : problem.dynamic) {
        BodyPlan& plan = body->plan;
        const btTransform pose = body->rigid.getWorldTransform() * body->origin;
        const btQuaternion rotation = pose.getRotation();
        plan.pose.position = to_dvec3(pose.getOrigin());
        plan.pose.rotation =
            to_quat(rotation.dot(to_bullet(plan.pose.rotation)) < 0 ? -rotation : rotation);

        // Adding zero leaves no negative zero, which would read back as an edit.
        plan.velocity = {to_vec3(body->rigid.getLinearVelocity()) + Vec3{},
                         to_vec3(body->rigid.getAngularVelocity()) + Vec3{}};
        tables_->transforms.scatter({&plan.entity.slot, 1}, {&plan.pose, 1});
        tables_->velocities.scatter({&plan.entity.slot, 1}, {&plan.velocity, 1});
    }
    for (JointConstraint* joint : problem.joints) {
        joints_.store(*joint);
    }

    // The tables say where a kinematic body has got to, and the next refresh puts it there.
    for (RigidBody* body : problem.kinematic) {
        const std::uint32_t slot = body->plan.entity.slot;
        const Velocity* velocity = tables_->velocities.at(slot);
        if (tables_->bodies.at(slot) != nullptr && velocity != nullptr && is_moving(*velocity)) {
            glide(*tables_->transforms.edit_at(slot), *velocity, problem.seconds);
        }
        body->rigid.setCenterOfMassTransform(body->start);
        bodies_.place_parts(*body);
    }

    for (RigidBody* body : bodies_.all()) {
        body->edited = false;
        body->start = body->rigid.getWorldTransform();
        body->turn = body->force = body->torque = splat(0);
    }
}

} // namespace orrery::bullet
