#include "surfaces.hpp"

namespace playground {

using namespace orrery;

Surfaces::Surfaces(Setup& setup)
    : world_(setup.world()), transforms_(world_), belts_(world_), platforms_(world_),
      belt_hook_(Physics(setup.get<orr_physics>()), "playground.belt", belts_.table(),
                 {.adjust_contact =
                      [this](HookedContact& contact) {
                          contact.surface_velocity = velocity_of(contact.own);
                      }},
                 Access::of(transforms_)),
      platform_hook_(Physics(setup.get<orr_physics>()), "playground.one_way", platforms_.table(),
                     {.adjust_contact = [this](HookedContact& contact) { let_through(contact); }},
                     Access::of(transforms_)),
      arrows_(
          setup, "belts", [this](std::vector<Line>& lines) { draw_arrows(lines); },
          Access::of(belts_, transforms_)) {}

Vec3 Surfaces::velocity_of(Entity belt) const {
    return world_.world_transform(belt).rotation * right * belts_.at(belt.slot)->speed;
}

/// What has begun to pass goes on until it is clear. Halfway through, its contact already points
/// up, and would throw it out.
void Surfaces::let_through(HookedContact& contact) const {
    const Vec3 top = world_.world_transform(contact.own).rotation * up;
    const bool from_above =
        dot(contact.normal, top) >= orrery::cos(platforms_.at(contact.own.slot)->steepest);
    if (!from_above || (contact.was_disabled && contact.separation < 0)) {
        contact.enabled = false;
    }
}

/// An arrow above each belt, as long as the belt goes in a second.
void Surfaces::draw_arrows(std::vector<Line>& lines) const {
    constexpr Color yellow{1, 0.8F, 0};
    belts_.each([&](std::uint32_t slot, const Belt& /*belt*/) {
        const Entity belt = world_.entity_at(slot);
        const Transform place = world_.world_transform(belt);
        const DVec3 top = widen(place.rotation * up);
        const DVec3 shaft = widen(velocity_of(belt));
        const DVec3 tip = place.position + top + shaft / 2;

        lines.push_back({tip - shaft, tip, yellow});
        for (const double side : {-0.1, 0.1}) {
            lines.push_back({tip - shaft / 5 + top * side * length(shaft), tip, yellow});
        }
    });
}

} // namespace playground
