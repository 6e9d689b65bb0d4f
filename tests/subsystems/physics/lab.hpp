// An engine with an empty scene, in which a test sets up bodies and reads what became of them.
#pragma once

#include "support/test_engine.hpp"

#include <orrery/physics.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace orrery::physics {

inline constexpr float g = 9.81F;

struct Thing {
    Transform transform;
    std::optional<Collider> collider;
    std::optional<Body> body;
    std::optional<Velocity> velocity;
    std::optional<Parent> parent;
};

inline Thing ball(DVec3 position, Vec3 velocity = {}) {
    return {{position}, Collider{}, Body{}, Velocity{velocity}};
}

inline Thing cube(DVec3 position, Vec3 velocity = {}) {
    return {{position}, Collider{.shape = Shape::box}, Body{}, Velocity{velocity}};
}

inline Thing slab(DVec3 position, Vec3 half_extents) {
    return {{position}, Collider{.shape = Shape::box, .half_extents = half_extents}};
}

/// Its top is at the height of `origin`.
inline Thing ground(DVec3 origin = {}) {
    return slab(origin - DVec3{0, 1, 0}, {100, 1, 100});
}

inline Thing with_material(Thing thing, float friction, float restitution) {
    thing.collider->friction = friction;
    thing.collider->restitution = restitution;
    return thing;
}

/// The same collider as a part of `body`.
inline Thing part_of(Entity body, const Thing& thing) {
    return {.transform = thing.transform, .collider = thing.collider, .parent = Parent{body}};
}

struct LabOptions {
    PhysicsSettings settings;
    std::uint32_t tick_rate = 120;
    std::uint32_t threads = 1;
    LogSink log = test::options_for("").log;
};

inline LabOptions weightless() {
    return {.settings = {.gravity = {}}};
}

/// A tick fails if it writes a NaN or an infinity.
class Lab : public Engine {
public:
    explicit Lab(const LabOptions& options = {}) : Engine(engine_options(options)) {
        configure(options.settings);
    }

    Entity add(const Thing& thing) {
        Entity entity;
        test::edit(*this, [&] { entity = Entities(world()).spawn(); });
        const auto set_if_given = [&](const auto& component) {
            if (component) {
                set(entity, *component);
            }
        };
        set(entity, thing.transform);
        set_if_given(thing.collider);
        set_if_given(thing.body);
        set_if_given(thing.velocity);
        set_if_given(thing.parent);
        return entity;
    }

    void despawn(Entity entity) {
        test::edit(*this, [&] { Entities(world()).despawn(entity); });
    }

    template <class T> void set(Entity entity, const T& value) {
        test::edit(*this, [&, rows = Write<T>(world())] { rows.attach(entity, value); });
    }

    template <class T> void detach(Entity entity) {
        test::edit(*this, [&, rows = Write<T>(world())] { rows.detach(entity); });
    }

    void configure(const PhysicsSettings& settings) {
        test::edit(*this, [&, rows = Write<PhysicsSettings>(world())] { rows.edit() = settings; });
    }

    void run(std::uint32_t ticks) { test::step(*this, ticks); }

    [[nodiscard]] Physics physics() const { return Physics(*find<orr_physics>()); }

    template <class T> [[nodiscard]] Read<T> table() const { return Read<T>(world()); }
    template <class T> [[nodiscard]] T read(Entity entity) const {
        return *table<T>().find(entity);
    }
    [[nodiscard]] DVec3 position(Entity entity) const { return read<Transform>(entity).position; }
    [[nodiscard]] Vec3 velocity(Entity entity) const { return read<Velocity>(entity).linear; }

private:
    static EngineOptions engine_options(const LabOptions& lab) {
        EngineOptions options = test::options_for("tick_rate = " + std::to_string(lab.tick_rate));
        options.threads = lab.threads;
        options.log = lab.log;
        return options;
    }
};

} // namespace orrery::physics
