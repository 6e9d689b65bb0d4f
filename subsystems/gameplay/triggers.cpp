#include "signals.hpp"
#include "systems.hpp"

#include <orrery/components/physics.hpp>

#include <map>
#include <utility>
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

/// A trigger's visitors while the contacts of one tick change them, so that a crowd costs one list.
class Visitors {
public:
    explicit Visitors(std::span<const TriggerVisitor> before) {
        for (const TriggerVisitor& visitor : before) {
            enter(visitor);
        }
    }

    /// Each returns the body if it has come in with its first collider, or gone out with its last.
    Entity enter(const TriggerVisitor& visitor) {
        if (!places_.emplace(visitor.collider, in_order_.size()).second) {
            return {};
        }
        in_order_.push_back(visitor);
        return ++colliders_of_[visitor.body] == 1 ? visitor.body : Entity{};
    }

    Entity leave(Entity collider) {
        const auto place = places_.extract(collider);
        if (!place) {
            return {};
        }
        const Entity body = std::exchange(in_order_[place.mapped()], {}).body;
        return --colliders_of_[body] == 0 ? body : Entity{};
    }

    [[nodiscard]] Array<TriggerVisitor> store(World world) const {
        std::vector<TriggerVisitor> present = in_order_;
        std::erase_if(present, [](const TriggerVisitor& visitor) { return !visitor.collider; });
        return world.store(std::span<const TriggerVisitor>(present));
    }

private:
    std::vector<TriggerVisitor> in_order_; ///< One that has left leaves a gap.
    std::map<Entity, std::size_t> places_;
    std::map<Entity, std::uint32_t> colliders_of_;
};

void react_to(const ContactEvent& contact, Trigger& trigger, Visitors& visitors, Entities world,
              const Signals& signals) {
    if (trigger.despawn && trigger.entries != 0) {
        return;
    }
    const bool enters = contact.kind == ContactKind::begin;
    const Entity body =
        enters ? visitors.enter({contact.b, contact.body_b}) : visitors.leave(contact.b);
    if (!body) {
        return;
    }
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

void run_triggers(Entities world, Write<Trigger> triggers, Read<ContactEvent> contacts,
                  const Signals& signals) {
    std::map<Entity, Visitors> touched;
    contacts.each([&](std::uint32_t, const ContactEvent& contact) {
        if (Trigger* trigger = contact.sensor ? triggers.edit(contact.a) : nullptr) {
            Visitors& visitors =
                touched.try_emplace(contact.a, world.elements(trigger->visitors)).first->second;
            react_to(contact, *trigger, visitors, world, signals);
        }
    });
    for (const auto& [entity, visitors] : touched) {
        triggers.edit(entity)->visitors = visitors.store(world);
    }
}

} // namespace

void add_triggers(Setup& setup) {
    setup.system("triggers", Phase::react,
                 [](Entities world, Changes<Trigger> changes, Write<Trigger> triggers,
                    Read<Collider> colliders, Read<ContactEvent> contacts, Write<Signal> signals) {
                     admit(changes, triggers, colliders);
                     run_triggers(world, triggers, contacts, Signals(signals));
                 });
}

} // namespace orrery::gameplay
