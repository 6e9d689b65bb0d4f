#include "signals.hpp"
#include "systems.hpp"

#include <orrery/components/physics.hpp>

#include <algorithm>
#include <vector>

namespace orrery::gameplay {
namespace {

/// A trigger that comes back with its chunk hears anew of all that is inside it.
void admit(Changes<Trigger> changes, Write<Trigger> triggers, Read<Collider> colliders) {
    changes.each([&](std::uint32_t, const Change& change) {
        Trigger* trigger = change.attached ? triggers.edit(change.entity) : nullptr;
        if (trigger == nullptr) {
            return;
        }
        if (const Collider* collider = colliders.find(change.entity);
            collider == nullptr || !collider->sensor) {
            throw Error("entity \"" + triggers.world().label(change.entity) +
                        "\": a trigger needs a collider with sensor = true");
        }
        trigger->inside = 0;
        trigger->visitors = {};
    });
}

/// Returns the body if it has come in with its first collider, or gone out with its last.
Entity note_visit(World world, Trigger& trigger, const ContactEvent& contact) {
    const std::span before = world.elements(trigger.visitors);
    std::vector visitors(before.begin(), before.end());
    const auto known = std::ranges::find(visitors, contact.b, &TriggerVisitor::collider);
    const bool enters = contact.kind == ContactKind::begin;
    if (enters == (known != visitors.end())) {
        return {};
    }

    const Entity body = enters ? contact.body_b : known->body;
    if (enters) {
        visitors.push_back({contact.b, body});
    } else {
        visitors.erase(known);
    }
    trigger.visitors = world.store(std::span<const TriggerVisitor>(visitors));
    const bool crosses =
        std::ranges::count(visitors, body, &TriggerVisitor::body) == (enters ? 1 : 0);
    return crosses ? body : Entity{};
}

void react_to(const ContactEvent& contact, Trigger& trigger, Entities world,
              const Signals& signals) {
    const bool is_taken = trigger.despawn && trigger.entries != 0;
    const Entity body = is_taken ? Entity{} : note_visit(world, trigger, contact);
    if (!body) {
        return;
    }
    const bool enters = contact.kind == ContactKind::begin;
    std::uint32_t& crossings = enters ? trigger.entries : trigger.exits;
    trigger.inside = enters ? trigger.inside + 1 : trigger.inside - 1;
    if (++crossings == 1 || !trigger.once) {
        signals.send(
            {enters ? trigger.enter : trigger.leave, contact.a, trigger.target, Tagged(body)});
    }
    if (enters && trigger.despawn) {
        world.despawn(contact.a);
    }
}

} // namespace

void add_triggers(Setup& setup) {
    setup.system("triggers", Phase::react,
                 [](Entities world, Changes<Trigger> changes, Write<Trigger> triggers,
                    Read<Collider> colliders, Read<ContactEvent> contacts, Write<Signal> signals) {
                     admit(changes, triggers, colliders);
                     contacts.each([&](std::uint32_t, const ContactEvent& contact) {
                         if (Trigger* trigger =
                                 contact.sensor ? triggers.edit(contact.a) : nullptr) {
                             react_to(contact, *trigger, world, Signals(signals));
                         }
                     });
                 });
}

} // namespace orrery::gameplay
