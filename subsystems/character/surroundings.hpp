// What one character can find out about the world in one tick. A place is an offset from where the
// character starts the tick, so floats serve anywhere in the world.
#pragma once

#include <orrery/components/character.hpp>
#include <orrery/physics.hpp>
#include <orrery/table.hpp>

#include <optional>
#include <vector>

namespace orrery::character {

/// The gap that a character keeps, so that it never has to ask about shapes that just touch.
inline constexpr float skin = 0.005F;

/// A character at rest puts up with a gap that is wrong by this much.
inline constexpr float leeway = 0.0005F;

/// The world as all characters see it. It does not change while they find their moves.
struct Scenery {
    Physics physics;
    Read<Transform> transforms;
    Read<Velocity> velocities;
    Read<Body> bodies;
    Read<Collider> colliders;
    Read<Character> characters;
};

enum class Mobility { fixed, driven, dynamic, character };

/// The point of a collider that is nearest to the capsule.
struct Touch {
    Entity collider;
    Entity body;
    Vec3 point;
    Vec3 normal;
    float distance = 0; ///< The gap; for a sweep, how far the capsule can go and keep its skin.
};

class Surroundings {
public:
    Surroundings(const Scenery& scenery, Entity self, float seconds);

    [[nodiscard]] const Scenery& scenery() const { return *scenery_; }
    [[nodiscard]] const Character& character() const { return *character_; }
    [[nodiscard]] float seconds() const { return seconds_; }
    [[nodiscard]] float radius() const { return radius_; }
    [[nodiscard]] Vec3 up() const { return up_; }
    [[nodiscard]] DVec3 in_world(Vec3 place) const { return pose_.position + widen(place); }
    [[nodiscard]] Vec3 level(Vec3 v) const { return v - up_ * dot(v, up_); }
    [[nodiscard]] bool is_walkable(Vec3 normal) const { return dot(normal, up_) >= least_rise_; }

    /// One touch for each collider within half a radius of the capsule.
    [[nodiscard]] std::vector<Touch> near(Vec3 place) const;

    /// `direction` has length one.
    [[nodiscard]] std::optional<Touch> sweep(Vec3 from, Vec3 direction, float distance) const;
    [[nodiscard]] std::optional<Touch> look_down(Vec3 from, float distance) const;

    /// The gap that the character must have to a collider at the end of this tick.
    [[nodiscard]] float gap_to_keep(const Touch& touch) const;

    [[nodiscard]] Mobility mobility(Entity body) const;
    [[nodiscard]] Vec3 velocity_at(const Touch& touch) const;

private:
    [[nodiscard]] Probe probe(Vec3 place, float padding) const;
    [[nodiscard]] bool meets(const Hit& hit) const;
    [[nodiscard]] Touch touch_of(const Hit& hit) const;
    [[nodiscard]] std::vector<Touch> overlap(Vec3 place) const;
    [[nodiscard]] std::optional<Touch> feel_along(Vec3 from, Vec3 direction, float distance) const;

    const Scenery* scenery_;
    Entity self_;
    float seconds_;
    const Character* character_;
    Collider collider_;
    Transform pose_;
    float radius_;
    Vec3 up_;
    float least_rise_;
    std::vector<Touch> at_start_;    ///< Deepest first.
    std::vector<Touch> by_collider_; ///< The same.
};

} // namespace orrery::character
