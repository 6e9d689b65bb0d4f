#include "edits.hpp"

#include "object_reader.hpp"

namespace orrery::physics {
namespace {

/// Returns whether they differ from the last step's.
bool take_settings(const Tables& tables, const Step& step) {
    const SettingsRecord& before = tables.last_settings.get();
    const bool changed = before.gravity != step.gravity || before.sleep != step.sleep;
    if (changed) {
        tables.last_settings.edit() = {step.gravity, step.sleep};
    }
    return changed;
}

void renew_record(const Tables& tables, Host host, Objects& objects, std::uint32_t slot) {
    Object& object = objects.edit(slot);
    if (!object.exists()) {
        tables.objects.erase(slot);
        object.record = {};
        return;
    }

    const bool was_disabled = object.record.disabled && object.record.entity == object.entity;
    if (object.disabled && !was_disabled && !object.is_part()) {
        host.warn(error_at(tables.world, object.entity,
                           "it is outside physics.bounds, and is disabled until it is moved back")
                      .what());
    }
    object.record = fresh_record(object, objects.body_of(object).entity);
    tables.objects.put(slot, object.record);
}

} // namespace

void take_edits(const Tables& tables, const Step& step, Host host, Objects& objects,
                Activity& activity, Contacts& contacts, Joints& joints) {
    const std::vector slots = objects.take_differences();
    for (const std::uint32_t slot : slots) {
        const Object& object = objects.at(slot);
        if (object.difference == Difference::replaced) {
            contacts.remove_all(slot);
            joints.release(slot);

            // A body that loses a part has another mass and balance.
            if (objects.find(object.record.body) != nullptr) {
                activity.wake(object.record.body.slot);
            }
        }
    }
    for (const std::uint32_t slot : slots) {
        activity.disturb(slot);
        renew_record(tables, host, objects, slot);
    }

    if (take_settings(tables, step)) {
        objects.each([&](const Object& object) { activity.wake(object.entity.slot); });
    }
}

} // namespace orrery::physics
