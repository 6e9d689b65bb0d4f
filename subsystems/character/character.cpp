// The character subsystem and its systems.
#include "weights.hpp"

#include <orrery/plugin.hpp>

#include <atomic>
#include <cmath>
#include <string>

namespace orrery::character {
namespace {

/// Held within a size that a stride can square.
Vec3 gravity_of(const Body& body, const PhysicsSettings& settings) {
    const auto part = [&](double value) {
        return std::clamp(value * body.gravity_scale, -1e6, 1e6);
    };
    return narrow({part(settings.gravity.x), part(settings.gravity.y), part(settings.gravity.z)});
}

/// Only this module lists the component, so that a scene that names it loads this module.
ORRERY_DECLARE(Character);

constexpr std::uint32_t characters_per_job = 8;
constexpr Collider default_capsule{.shape = Shape::capsule, .radius = 0.3F, .half_height = 0.6F};

bool is_finite(const Character& c) {
    const DVec3 vectors =
        widen(c.walk) + widen(c.velocity) + widen(c.ground_velocity) + widen(c.ground_normal);
    return std::isfinite(vectors.x + vectors.y + vectors.z + c.acceleration + c.air_control +
                         c.jump_speed + c.steepest_slope + c.step_height + c.snap_distance +
                         c.mass + c.strength);
}

template <class T> void attach_if_missing(const Write<T>& table, Entity entity, const T& value) {
    if (table.at(entity.slot) == nullptr) {
        table.attach(entity, value);
    }
}

/// Refuses a character that cannot walk, and gives the others the components that they lack.
constexpr auto admit = [](const Character& character, Entity entity, World world,
                          Read<Parent> parents, Write<Transform> transforms,
                          Write<Velocity> velocities, Write<Body> bodies,
                          Write<Collider> colliders) {
    const auto require = [&](bool holds, const char* rule) {
        if (!holds) {
            throw Error("entity \"" + world.label(entity) + "\": " + rule);
        }
    };
    const Parent* parent = parents.at(entity.slot);
    const Body* body = bodies.at(entity.slot);
    const Collider* collider = colliders.at(entity.slot);
    require(parent == nullptr || !world.alive(parent->entity),
            "a character cannot have a parent; it rides what it stands on without one");
    require(body == nullptr || body->kind == BodyKind::kinematic,
            "a character's body cannot be dynamic; remove the body, or make it kinematic");
    require(collider == nullptr || (collider->shape == Shape::capsule && !collider->sensor),
            "a character's collider must be a capsule, and not a sensor");
    require(is_finite(character), "its character has a NaN or an infinity");

    attach_if_missing(transforms, entity, {});
    attach_if_missing(velocities, entity, {});
    attach_if_missing(bodies, entity, {.kind = BodyKind::kinematic});
    attach_if_missing(colliders, entity, default_capsule);
};

class Module {
public:
    using Needs = Interfaces<orr_physics>;

    explicit Module(Setup& setup)
        : world_(setup.world()), jobs_(setup.jobs()), physics_(setup.get<orr_physics>()),
          characters_(world_), velocities_(world_),
          scenery_{physics_,           Read<Transform>(world_), velocities_,
                   Read<Body>(world_), Read<Collider>(world_),  characters_},
          weights_(world_, physics_) {
        setup.system("admit_scene", Phase::startup, admit);
        setup.system("admit", Phase::physics, admit, {.before = "move"});
        setup.system(
            "move", Phase::physics,
            [this](const Tick& tick, const PhysicsSettings& settings) { move(tick, settings); },
            {.before = "physics.step",
             .access = Access::of(characters_, velocities_, scenery_.transforms, scenery_.bodies,
                                  scenery_.colliders, weights_)});
    }

private:
    void move(const Tick& tick, const PhysicsSettings& settings) const {
        std::vector<std::uint32_t> slots;
        characters_.each([&](std::uint32_t slot, const Character&) {
            // One that lacks a row has changed since it was admitted, and waits for the next tick.
            if (scenery_.bodies.at(slot) != nullptr && scenery_.colliders.at(slot) != nullptr &&
                scenery_.transforms.at(slot) != nullptr) {
                slots.push_back(slot);
            }
        });
        if (!slots.empty()) {
            physics_.refresh();
        }

        const std::vector strides = plan(slots, tick.dt, settings);
        weights_.update(strides);
        store(slots, strides);
    }

    /// Those after one that fails are passed over, so that a heap is refused at once.
    [[nodiscard]] std::vector<Stride> plan(std::span<const std::uint32_t> slots, float dt,
                                           const PhysicsSettings& settings) const {
        std::vector<Stride> strides(slots.size());
        std::atomic<std::uint32_t> failed = UINT32_MAX;
        jobs_.parallel_for(
            slots.size(), characters_per_job, [&](std::uint32_t begin, std::uint32_t end) {
                try {
                    for (std::uint32_t i = begin; i < end && i < failed; ++i) {
                        const Surroundings around(scenery_, world_.entity_at(slots[i]), dt);
                        strides[i] = plan_stride(
                            around, gravity_of(*scenery_.bodies.at(slots[i]), settings));
                    }
                } catch (const Error&) {
                    failed = begin;
                    throw;
                }
            });
        return strides;
    }

    void store(std::span<const std::uint32_t> slots, std::span<const Stride> strides) const {
        std::vector<Character> characters;
        std::vector<Velocity> velocities;
        for (const Stride& stride : strides) {
            characters.push_back(stride.character);
            velocities.push_back(stride.velocity);
            for (const auto& [body, push] : stride.forces) {
                physics_.apply_force(body, push);
            }
        }
        characters_.scatter(slots, characters);
        velocities_.scatter(slots, velocities);
    }

    World world_;
    Jobs jobs_;
    Physics physics_;
    Write<Character> characters_;
    Write<Velocity> velocities_;
    Scenery scenery_;
    Weights weights_;
};

} // namespace
} // namespace orrery::character

ORRERY_PLUGIN(orrery::character::Module, "character", "0.1.0");
