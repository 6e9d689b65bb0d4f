#include "hooks.hpp"

namespace orrery::bullet {
namespace {

Error hook_error(const std::string& name, const std::string& what) {
    return Error("the hook \"" + name + "\" " + what);
}

void check_finite(const std::string& name, Vec3 one, Vec3 other) {
    if (!is_finite(to_bullet(one)) || !is_finite(to_bullet(other))) {
        throw hook_error(name, "gave a NaN or an infinity");
    }
}

/// A contact, as one of its colliders sees it.
struct View {
    const Part* own;
    const Part* other;
    Contact* contact;
};

void show(const std::string& name, const orr_physics_hook& hook, const View& view) {
    Contact& contact = *view.contact;
    const double sign = view.own == contact.a ? 1 : -1;
    const std::size_t deepest = contact.deepest();
    const Contact::Point& point = contact.points.at(deepest);
    HookedContact shown{.own = view.own->entity,
                        .other = view.other->entity,
                        .point = to_dvec3(contact.a->body->centre() + point.arm_a),
                        .normal = to_vec3(contact.normal(deepest) * sign),
                        .separation = to_float(point.gap),
                        .friction = to_float(contact.friction),
                        .restitution = to_float(contact.restitution),
                        .enabled = contact.enabled,
                        .was_disabled = contact.was_disabled};
    Cause cause;
    if (hook.adjust_contact(hook.user, same_layout<orr_contact>(&shown), &cause) != ORR_OK) {
        throw hook_error(name, "failed: " + message(cause));
    }
    check_finite(name, shown.surface_velocity, {shown.friction, shown.restitution, 0});

    contact.friction = std::clamp(shown.friction, 0.0F, 1000.0F);
    contact.restitution = std::clamp(shown.restitution, 0.0F, 1.0F);
    contact.slide += to_bullet(shown.surface_velocity) * sign;
    contact.enabled = shown.enabled;
}

SubstepBody substep_view(const RigidBody& body) {
    const btRigidBody& rigid = body.rigid;
    return {body.plan.entity,
            to_dvec3(body.centre()),
            to_quat((rigid.getWorldTransform() * body.origin).getRotation()),
            {to_vec3(rigid.getLinearVelocity()), to_vec3(rigid.getAngularVelocity())},
            to_float(rigid.getMass())};
}

} // namespace

void Hooks::add(const orr_physics_hook& hook) {
    const std::string name(view(hook.name));
    const orr_schema* schema = world_.abi().schema(&world_.abi(), hook.component);
    if (schema == nullptr || schema->kind != ORR_TABLE_COMPONENT) {
        throw hook_error(name, "needs a component to pick its entities");
    }
    if (hooks_.contains(name)) {
        throw Error("there is a physics hook \"" + name + "\" already");
    }
    Access access{.reads = {hook.component}, .flags = hook.access.flags & ORR_ACCESS_READS_ALL};
    access.reads.insert(access.reads.end(), hook.access.reads,
                        hook.access.reads + hook.access.read_count);
    hooks_.emplace(name, Hook{hook, std::move(access)});
}

bool Hooks::picks(const Hook& hook, Entity entity) const {
    return world_.abi().read_row(&world_.abi(), hook.calls.component, entity.slot) != nullptr;
}

void Hooks::adjust(std::span<Contact* const> contacts) const {
    for (const auto& [name, hook] : hooks_) {
        if (hook.calls.adjust_contact == nullptr) {
            continue;
        }
        const AccessScope scope(world_, hook.access);
        std::vector<View> views;
        for (Contact* contact : contacts) {
            if (picks(hook, contact->a->entity)) {
                views.push_back({contact->a, contact->b, contact});
            }
            if (picks(hook, contact->b->entity)) {
                views.push_back({contact->b, contact->a, contact});
            }
        }
        std::ranges::sort(views, {}, [](const View& view) {
            return std::pair(view.own->entity.slot, view.other->entity.slot);
        });
        for (const View& view : views) {
            show(name, hook.calls, view);
        }
    }
}

void Hooks::add_forces(std::span<RigidBody* const> bodies, double seconds) const {
    for (const auto& [name, hook] : hooks_) {
        if (hook.calls.add_forces == nullptr) {
            continue;
        }
        const AccessScope scope(world_, hook.access);
        std::vector<RigidBody*> picked;
        std::vector<SubstepBody> shown;
        for (RigidBody* body : bodies) {
            if (picks(hook, body->plan.entity)) {
                picked.push_back(body);
                shown.push_back(substep_view(*body));
            }
        }

        Cause cause;
        if (!shown.empty() &&
            hook.calls.add_forces(hook.calls.user, to_float(seconds),
                                  same_layout<orr_substep_body>(shown.data()),
                                  static_cast<std::uint32_t>(shown.size()), &cause) != ORR_OK) {
            throw hook_error(name, "failed: " + message(cause));
        }
        for (std::size_t i = 0; i < picked.size(); ++i) {
            check_finite(name, shown[i].force, shown[i].torque);
            picked[i]->rigid.applyCentralForce(to_bullet(shown[i].force));
            picked[i]->rigid.applyTorque(to_bullet(shown[i].torque));
        }
    }
}

} // namespace orrery::bullet
