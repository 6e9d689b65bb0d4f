#include "water.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace playground {
namespace {

using namespace orrery;

/// The part of a body that is under water.
struct Immersion {
    float share = 0; ///< Of its volume.
    Vec3 centre;     ///< From the body's centre.
};

/// `depth` is that of the centre, below the surface.
Immersion immerse_ball(float radius, float depth) {
    const float cap = std::clamp(1 + depth / radius, 0.0F, 2.0F);
    return {.share = cap * cap * (3 - cap) / 4};
}

/// Cuts the box into cells, each of which fills evenly from its lowest point to its highest. That
/// is exact for a level box, and close enough to right a tilted one.
Immersion immerse_box(Vec3 half_extents, Quat rotation, float depth) {
    constexpr std::array<float, 4> places{-0.75F, -0.25F, 0.25F, 0.75F};
    const Vec3 x = rotation * Vec3{half_extents.x, 0, 0};
    const Vec3 y = rotation * Vec3{0, half_extents.y, 0};
    const Vec3 z = rotation * Vec3{0, 0, half_extents.z};
    const float cell_height = (std::abs(x.y) + std::abs(y.y) + std::abs(z.y)) / 2;

    float filled = 0;
    Vec3 moment;
    for (const float i : places) {
        for (const float j : places) {
            for (const float k : places) {
                const Vec3 cell = x * i + y * j + z * k;
                const float share = std::clamp(0.5F + (depth - cell.y) / cell_height, 0.0F, 1.0F);
                filled += share;
                moment += cell * share;
            }
        }
    }
    return filled > 0 ? Immersion{filled / 64, moment / filled} : Immersion{};
}

void note_wet_bodies(const Read<ContactEvent>& events, const Read<Water>& waters,
                     const Write<Wet>& wet) {
    events.each([&](std::uint32_t /*row*/, const ContactEvent& event) {
        if (!event.sensor || event.b != event.body_b || !wet.world().alive(event.b)) {
            return;
        }
        const Wet* now = wet.find(event.b);
        if (event.kind == ContactKind::begin && waters.find(event.a) != nullptr) {
            wet.attach(event.b, {event.a});
        } else if (event.kind == ContactKind::end && now != nullptr && now->water == event.a) {
            wet.detach(event.b);
        }
    });
}

} // namespace

Buoyancy::Buoyancy(Setup& setup)
    : world_(setup.world()), transforms_(world_), colliders_(world_), settings_(world_),
      waters_(world_), wet_(world_),
      hook_(Physics(setup.get<orr_physics>()), "playground.water", wet_.table(),
            {.add_force = [this](float seconds, SubstepBody& body) { push(seconds, body); }},
            Access::of(transforms_, colliders_, settings_, waters_)) {
    setup.system("wet", Phase::react,
                 [](Read<ContactEvent> events, Read<Water> waters, Write<Wet> wet) {
                     note_wet_bodies(events, waters, wet);
                 });
}

void Buoyancy::push(float seconds, SubstepBody& body) const {
    const Entity pool = wet_.at(body.entity.slot)->water;
    const Water* water = waters_.find(pool);
    const Collider* basin = colliders_.find(pool);
    const Collider* own = colliders_.find(body.entity);
    if (water == nullptr || basin == nullptr || own == nullptr) {
        return;
    }

    const Transform place = world_.world_transform(pool);
    const auto depth = static_cast<float>(place.position.y - body.centre.y) +
                       basin->half_extents.y * std::abs(place.scale.y);
    const Vec3 half_extents = own->half_extents * world_.world_transform(body.entity).scale;
    const bool is_box = own->shape == Shape::box;
    const float volume = is_box ? 8 * std::abs(half_extents.x * half_extents.y * half_extents.z)
                                : body.mass / own->density;
    const float radius = orrery::pow(volume * 3 / (4 * pi), 1 / 3.0F);
    const Immersion under =
        is_box ? immerse_box(half_extents, body.rotation, depth) : immerse_ball(radius, depth);

    // Drag may stop a light body within a substep, and must never turn it back.
    const float displaced = water->density * volume * under.share;
    const float resistance = std::min(water->drag * displaced, body.mass / seconds / 4);
    const Vec3 lift = -settings_.get().gravity * displaced;
    body.force += lift - body.velocity.linear * resistance;
    body.torque +=
        cross(under.centre, lift) - body.velocity.angular * (resistance * radius * radius / 2);
}

} // namespace playground
