#include "weights.hpp"

#include <map>

namespace orrery::character {
namespace {

/// A weight that shifts by less than this, as it does while its body settles, wakes nothing.
constexpr float least_shift = 1e-4F;

bool differs(const Burden& a, const Burden& b) {
    return a.force != b.force || length(a.torque - b.torque) > least_shift * length(a.force);
}

} // namespace

Weights::Weights(World world, Physics physics)
    : physics_(physics), burdens_(world), characters_(world), parents_(world), bodies_(world),
      footing_(physics, "character.footing", characters_.table(),
               {.adjust_contact =
                    [this](HookedContact& contact) {
                        contact.enabled = contact.enabled && !is_ground(contact);
                    }},
               Access::of(parents_)),
      weight_(physics, "character.weight", burdens_.table(),
              {.add_force = [this](float /*seconds*/, SubstepBody& body) {
                  const Burden& burden = *burdens_.at(body.entity.slot);
                  body.force += burden.force;
                  body.torque += burden.torque;
              }}) {}

bool Weights::is_ground(const HookedContact& contact) const {
    const Entity ground = characters_.at(contact.own.slot)->ground;
    for (Entity part = contact.other; part != ground;) {
        const Parent* parent = parents_.find(part);
        if (parent == nullptr) {
            return false;
        }
        part = parent->entity;
    }
    return static_cast<bool>(ground);
}

void Weights::update(std::span<const Stride> strides) const {
    std::map<std::uint32_t, Burden> by_slot;
    for (const Stride& stride : strides) {
        if (const auto& [body, push] = stride.weight; body) {
            Burden& burden = by_slot[body.slot];
            burden.force += push.linear;
            burden.torque += cross(narrow(push.point - physics_.mass(body).centre), push.linear);
        }
    }

    const World world = burdens_.world();
    const auto wake = [&](Entity body) { physics_.apply_force(body, {}); };
    burdens_.each([&](std::uint32_t slot, const Burden& /*burden*/) {
        if (!by_slot.contains(slot)) {
            burdens_.detach(world.entity_at(slot));
            if (bodies_.at(slot) != nullptr) {
                wake(world.entity_at(slot));
            }
        }
    });
    for (const auto& [slot, burden] : by_slot) {
        const Burden* before = burdens_.at(slot);
        if (before == nullptr || differs(*before, burden)) {
            burdens_.attach(world.entity_at(slot), burden);
            wake(world.entity_at(slot));
        }
    }
}

} // namespace orrery::character
