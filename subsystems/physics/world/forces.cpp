#include "forces.hpp"

#include "motion.hpp"

namespace orrery::physics {

void give_impulse(const Tables& tables, const Object& body, Vec3 linear, Vec3 angular) {
    if (!body.is_dynamic()) {
        return;
    }
    Velocity* velocity = tables.velocities.edit(body.entity);
    if (velocity == nullptr) {
        // The body is new, and gets its row when the step begins. A force then has the same effect.
        const auto rate = static_cast<float>(tables.clock.get().tick_rate);
        add_force(tables, body, linear * rate, angular * rate);
        return;
    }
    const InverseMass ease = inverse_mass_of(body);
    *velocity = limit_speed({storable(velocity->linear + ease.linear * linear),
                             storable(velocity->angular + ease.angular * angular)});
}

void add_force(const Tables& tables, const Object& body, Vec3 force, Vec3 torque) {
    const PushRecord* row = tables.pushes.at(body.entity.slot);
    const PushRecord before = row != nullptr && row->body == body.entity ? *row : PushRecord{};
    tables.pushes.put(body.entity.slot, {body.entity, storable(before.force + force),
                                         storable(before.torque + torque)});
}

bool take_impulses(const Tables& tables, const Objects& objects) {
    std::vector<std::uint32_t> slots;
    tables.forces.each([&](std::uint32_t slot, const Force& force) {
        if (is_moving({force.impulse, force.angular_impulse})) {
            slots.push_back(slot);
        }
    });

    for (const std::uint32_t slot : slots) {
        Force& force = *tables.forces.edit_at(slot);
        if (objects.at(slot).exists()) {
            give_impulse(tables, objects.body_of(objects.at(slot)), force.impulse,
                         force.angular_impulse);
        }
        force.impulse = {};
        force.angular_impulse = {};
    }
    return !slots.empty();
}

std::vector<BodyLoad> take_loads(const Tables& tables, const Objects& objects, Activity& activity) {
    std::vector<BodyLoad> loads;
    const auto take = [&](const Object& object, Vec3 force, Vec3 torque) {
        if (object.is_dynamic() && !object.disabled) {
            activity.wake(object.entity.slot);
            loads.push_back({&objects.body_of(object), force, torque});
        }
    };

    tables.forces.each([&](std::uint32_t slot, const Force& force) {
        if (is_moving({force.linear, force.torque})) {
            take(objects.at(slot), force.linear, force.torque);
        }
    });
    if (tables.pushes.size() > 0) {
        tables.pushes.each([&](std::uint32_t /*slot*/, const PushRecord& push) {
            if (const Object* body = objects.find(push.body)) {
                activity.disturb(body->entity.slot);
                take(*body, push.force, push.torque);
            }
        });
        tables.pushes.erase(0, ORR_MAX_ROWS);
    }
    return loads;
}

} // namespace orrery::physics
