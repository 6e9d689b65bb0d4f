// A fox runs, jumps and gathers coins, in the plane z = 0.
#include "art.hpp"

#include <orrery/components/overlays.hpp>
#include <orrery/physics.hpp>
#include <orrery/plugin.hpp>

#include <algorithm>
#include <string>

namespace meadow {
namespace {

using namespace orrery;

/// On a dynamic sphere with no friction, which therefore never rolls.
struct Fox {
    float speed = 5;
    float acceleration = 60;
    float jump_speed = 11;
};
ORRERY_COMPONENT(Fox, "meadow_fox", (speed, .min = 0), (acceleration, .min = 0),
                 (jump_speed, .min = 0));

/// On a sensor.
struct Coin {};
ORRERY_COMPONENT(Coin, "meadow_coin");

/// On a burst of particles, which is despawned once they have died.
struct Puff {};
ORRERY_COMPONENT(Puff, "meadow_puff");

struct Score {
    std::uint32_t coins = 0;
};
ORRERY_SINGLETON(Score, "meadow", coins);

constexpr Emitter sparkle{.burst = 26,
                          .lifetime = 0.7F,
                          .speed = 6,
                          .variation = 0.6F,
                          .cone = pi,
                          .gravity = {0, -5, 0},
                          .drag = 4,
                          .start_size = 0.32F,
                          .end_size = 0.08F,
                          .start_color = {1, 0.9F, 0.2F},
                          .end_color = {1, 0.7F, 0.05F, 0.3F},
                          .order = 1,
                          .planar = true};

constexpr Emitter dust{.burst = 9,
                       .lifetime = 0.45F,
                       .speed = 2.5F,
                       .variation = 0.5F,
                       .cone = 1.5F,
                       .drag = 5,
                       .start_size = 0.25F,
                       .end_size = 0.6F,
                       .start_color = {0.8F, 0.7F, 0.6F, 0.7F},
                       .end_color = {0.8F, 0.7F, 0.6F, 0},
                       .planar = true};

/// Starts a flipbook, unless the sprite shows it already.
void play(Sprite& sprite, const Tick& tick, std::uint32_t first_cell, std::uint32_t frames,
          float frames_per_second) {
    if (sprite.first_cell != first_cell) {
        sprite.start_tick = tick.number;
        sprite.first_cell = first_cell;
    }
    sprite.frames = frames;
    sprite.frames_per_second = frames_per_second;
}

void animate(Sprite& sprite, const Tick& tick, float run, bool on_ground) {
    sprite.flip_x = run != 0 ? run < 0 : sprite.flip_x;
    if (!on_ground) {
        play(sprite, tick, cell::leap, 1, 0);
    } else if (run != 0) {
        play(sprite, tick, cell::run, 4, 14);
    } else {
        play(sprite, tick, cell::idle, 2, 2);
    }
}

class Meadow {
public:
    using Needs = Interfaces<orr_input, orr_physics>;

    explicit Meadow(Setup& setup)
        : input_(setup.input()), physics_(setup.get<orr_physics>()), entities_(setup.world()),
          transforms_(entities_), colliders_(entities_), emitters_(entities_), puffs_(entities_),
          foxes_(entities_), coins_(entities_), huds_(entities_), score_(entities_) {
        setup.resources().add_loader<make_atlas>("meadow_atlas");
        setup.resources().add_loader<make_backdrop>("meadow_backdrop");

        const Access access = Access::of(entities_, transforms_, colliders_, emitters_, puffs_,
                                         foxes_, coins_, huds_, score_);
        setup.system("steer", Phase::logic,
                     [this](const Tick& tick, Entity entity, const Fox& fox, Velocity& velocity,
                            Sprite& sprite) { steer(tick, entity, fox, velocity.linear, sprite); },
                     {.access = access});
        setup.system("gather", Phase::react,
                     [this](const Tick& tick, Read<ContactEvent> contacts) {
                         contacts.each([&](std::uint32_t /*row*/, const ContactEvent& contact) {
                             gather(tick, contact);
                         });
                     },
                     {.access = access});
        setup.system("clear", Phase::logic,
                     [](const Tick& tick, Entity entity, const Puff& /*puff*/,
                        const Emitter& emitter, Entities entities) {
                         const auto ticks = static_cast<float>(tick.number - emitter.start_tick);
                         if (ticks * tick.dt > emitter.lifetime) {
                             entities.despawn(entity);
                         }
                     });
    }

private:
    void steer(const Tick& tick, Entity entity, const Fox& fox, Vec3& velocity,
               Sprite& sprite) const {
        const DVec3 centre = entities_.world_transform(entity).position;
        const Collider* body = colliders_.find(entity);
        const float radius = body != nullptr ? body->radius : Collider{}.radius;
        const Hit ground = physics_.cast(Probe{.collider = {.radius = radius * 0.9F},
                                               .transform = {.position = centre},
                                               .direction = -up,
                                               .distance = radius * 0.25F,
                                               .filter = {.ignore = entity}});

        const float run = std::clamp(input_.action("run").value, -1.0F, 1.0F);
        const float most = fox.acceleration * tick.dt;
        velocity.x += std::clamp(run * fox.speed - velocity.x, -most, most);
        if (ground && input_.action("jump").pressed()) {
            velocity.y = fox.jump_speed;
            puff(tick, ground.point, dust);
        }
        animate(sprite, tick, run, static_cast<bool>(ground));
    }

    void gather(const Tick& tick, const ContactEvent& contact) const {
        if (contact.kind != ContactKind::begin || coins_.find(contact.a) == nullptr ||
            foxes_.find(contact.b) == nullptr) {
            return;
        }
        puff(tick, entities_.world_transform(contact.a).position, sparkle);
        entities_.despawn(contact.a);

        const std::uint32_t coins = ++score_.edit().coins;
        if (Hud* score = huds_.edit(entities_.find("score"))) {
            score->text = entities_.store("× " + std::to_string(coins));
        }
        if (Hud* banner = huds_.edit(entities_.find("banner"))) {
            // This coin is there until the system ends.
            banner->hidden = coins_.size() > 1;
        }
    }

    void puff(const Tick& tick, DVec3 position, Emitter emitter) const {
        emitter.start_tick = tick.number;
        const Entity entity = entities_.spawn();
        transforms_.attach(entity, {.position = position});
        emitters_.attach(entity, emitter);
        puffs_.attach(entity);
    }

    Input input_;
    Physics physics_;
    Entities entities_;
    Write<Transform> transforms_;
    Read<Collider> colliders_;
    Write<Emitter> emitters_;
    Write<Puff> puffs_;
    Read<Fox> foxes_;
    Read<Coin> coins_;
    Write<Hud> huds_;
    Write<Score> score_;
};

} // namespace
} // namespace meadow

ORRERY_PLUGIN(meadow::Meadow, "meadow", "1.0.0");
