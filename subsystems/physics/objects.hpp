#pragma once

#include "broadphase.hpp"
#include "geometry.hpp"
#include "slot_array.hpp"
#include "step.hpp"
#include "tables.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace orrery::physics {

/// An entity with a body or a collider, in the form that a step works on and in the world's frame.
struct Object {
    Bounds bounds; ///< All that it may touch during this tick.
    Entity entity;

    /// Zero while it takes no part in the step. Those that are active from its start are wave 1,
    /// the sleepers that those wake are wave 2, and so on.
    std::uint32_t wave = 0;

    std::uint32_t root_slot = 0; ///< Of its topmost ancestor, or its own.

    DVec3 position;
    Quat rotation;
    Geometry geometry;
    Velocity velocity;
    Vec3 travel;     ///< How far it would go in this tick if nothing stopped it.
    float swell = 0; ///< How far turning may push its surface outward in this tick.

    InverseMass inverse_mass;
    float friction = 0;
    float restitution = 0;
    float linear_damping = 0;
    float angular_damping = 0;

    Mobility mobility = Mobility::fixed;
    float still_seconds = 0;
    bool asleep = false;

    /// One more than its place among the active objects; zero if it is not one of them.
    std::uint32_t index = 0;

    [[nodiscard]] bool is_dynamic() const { return mobility == Mobility::dynamic; }
};

/// Mirrors the bodies and colliders of the world. After `load` every object is a function of the
/// tables alone, whatever was restored or edited since the last step.
class Objects {
public:
    explicit Objects(const Tables& tables) : tables_(&tables) {}

    /// Reads what may have changed since `cursor`, finds the edits, and places the colliders.
    void load(const Step& step, std::uint64_t cursor, Broadphase& broadphase);

    /// Writes the active objects back, and moves the kinematic bodies among them.
    void store(const Step& step) const;

    /// Restarts a dynamic body's wait for sleep, and makes it active in `wave` if it slept. Passes
    /// over anything else.
    void wake(std::uint32_t slot, std::uint32_t wave);

    /// An empty slot reads as an object with no entity. Any thread.
    [[nodiscard]] const Object& at(std::uint32_t slot) const { return objects_.at(slot); }

    /// The dynamic bodies that are awake, and the other objects that move or were edited. Those
    /// that `load` found come first, in order of slot.
    [[nodiscard]] std::span<Object* const> active() const { return active_; }

    /// The slots whose contacts are void, because what made them is gone or is of another kind now.
    [[nodiscard]] std::span<const std::uint32_t> departed() const { return departed_; }

private:
    /// What is known of 64 neighbouring slots.
    struct Block {
        bool occupied = false;
        bool has_children = false;
        bool stale = false;
    };
    struct Rows;

    bool take_settings(const Step& step) const;
    void mark_stale_blocks(std::uint64_t cursor, bool all);
    void load_block(std::uint32_t block, const Step& step, bool wake_all, Broadphase& broadphase);
    void load_object(std::uint32_t slot, const Rows& rows, const Step& step, bool wake_all);
    void forget(std::uint32_t slot, const Rows& rows);
    void activate(Object& object, std::uint32_t wave);
    void store_dynamic(const Object& object) const;

    const Tables* tables_;
    SlotArray<Object> objects_;
    std::vector<Block> blocks_;
    std::vector<Object*> active_;
    std::vector<std::uint32_t> departed_;
};

} // namespace orrery::physics
