#include "flow.hpp"

#include <orrery/components/physics.hpp>
#include <orrery/components/rendering.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace playground {
namespace {

using namespace orrery;

/// Throws out a body every so many ticks, from its own place.
struct Spout {
    Collider collider;
    Body body;
    Color color;
    Vec3 velocity;
    float scatter = 0;         ///< The most by which each part of the velocity is off.
    std::uint32_t wait = 0;    ///< The ticks until the next body.
    std::uint32_t period = 60; ///< In ticks.
    std::uint32_t count = 10;  ///< How many are left.
};
ORRERY_COMPONENT(Spout, "playground_spout", collider, body, (color, .min = 0), velocity,
                 (scatter, .min = 0), wait, (period, .min = 1), count);

/// On a sensor: despawns the bodies that enter it.
struct Drain {
    std::uint32_t count = 0; ///< How many it has taken.
};
ORRERY_COMPONENT(Drain, "playground_drain", count);

/// Counts one tick, and returns whether a body is due.
bool count_down(Spout& spout) {
    if (spout.count == 0 || spout.wait-- > 0) {
        return false;
    }
    spout.wait = spout.period - 1;
    spout.count -= 1;
    return true;
}

void add_spouts(Setup& setup) {
    setup.system("spout", Phase::logic,
                 [](const Tick& tick, Entity source, Spout& spout, Entities entities,
                    Write<Transform> transforms, Write<Velocity> velocities, Write<Body> bodies,
                    Write<Collider> colliders, Write<Model> models) {
                     if (!count_down(spout)) {
                         return;
                     }
                     Random random = tick.random("playground.spout", source.slot);
                     const Vec3 stray{random.between(-1, 1), random.between(-1, 1),
                                      random.between(-1, 1)};

                     const Entity made = entities.spawn();
                     transforms.attach(made, entities.world_transform(source));
                     velocities.attach(made, {.linear = spout.velocity + stray * spout.scatter});
                     bodies.attach(made, spout.body);
                     colliders.attach(made, spout.collider);
                     models.attach(made, {.color = spout.color});
                 });
}

void drain(Entities entities, Read<ContactEvent> events, Read<Body> bodies, Write<Drain> drains) {
    // Several colliders of one body may enter in one tick.
    std::vector<Entity> taken;
    events.each([&](std::uint32_t /*row*/, const ContactEvent& event) {
        if (event.sensor && event.kind == ContactKind::begin && drains.find(event.a) != nullptr &&
            bodies.find(event.body_b) != nullptr &&
            std::ranges::find(taken, event.body_b) == taken.end()) {
            taken.push_back(event.body_b);
            entities.despawn(event.body_b);
            drains.edit(event.a)->count += 1;
        }
    });
}

} // namespace

void add_spouts_and_drains(Setup& setup) {
    add_spouts(setup);
    setup.system("drain", Phase::react,
                 [](Entities entities, Read<ContactEvent> events, Read<Body> bodies,
                    Write<Drain> drains) { drain(entities, events, bodies, drains); });
}

} // namespace playground
