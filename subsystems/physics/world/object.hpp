#pragma once

#include "mass.hpp"
#include "shapes/geometry.hpp"
#include "tables.hpp"

#include <cstdint>
#include <vector>

namespace orrery::physics {

/// How an object differs from its record.
enum class Difference : std::uint8_t {
    none,
    edited,  ///< What it touches must wake.
    replaced ///< It is new, gone or of another kind, so its contacts are void.
};

/// An entity with a body or a collider, in the form that a step works on and in the world's frame.
/// What the search for contacts reads comes first.
struct alignas(64) Object {
    Entity entity;
    std::uint32_t body_slot = 0; ///< Of the body that it is part of; its own if there is none.
    std::uint32_t root_slot = 0; ///< Of its topmost ancestor, or its own.
    std::uint32_t layer = 0;
    std::uint32_t mask = 0;

    /// Zero while it takes no part in the step. Those that move are wave 1, the resting ones that
    /// an edit or wave 1 disturbs are wave 2, and so on.
    std::uint32_t wave = 0;

    Mobility mobility = Mobility::fixed; ///< That of its body.
    DVec3 position;
    float swell = 0; ///< How far turning may push its surface outward in this tick.
    bool has_collider = false;
    bool sensor = false;
    bool asleep = false;
    bool disabled = false;

    Quat rotation;
    Geometry geometry;
    Vec3 drift; ///< The velocity of its origin.

    /// Its body's place among the active objects: zero if it is not active, and one more than its
    /// place in the moving tree if it is there.
    std::uint32_t index = 0;

    Vec3 arm; ///< From its body's centre of mass to its origin.
    float friction = 0;
    float restitution = 0;
    Bounds bounds; ///< All that it may touch during this tick; empty if it touches nothing.
    Velocity velocity;

    /// The row of `physics_object`, or a default one.
    ObjectRecord record;
    std::uint64_t pose_digest = 0;
    Vec3 scale;
    float reach = 0;
    std::vector<Object*> parts; ///< The colliders of a body's descendants, in order of slot.
    Difference difference = Difference::none;

    /// These serve a body alone.
    bool has_body = false;
    float still_seconds = 0;
    float body_reach = 0; ///< From the centre of mass to the farthest point of any part.
    float thinness = 0;   ///< The least radius of any part's core.
    Body settings;
    BodyMass mass;

    /// A plain body that moves reads none of the rest from tick to tick.
    std::uint64_t shape_digest = 0; ///< Of the collider, the body and the scale.
    float density = 0;
    Ball core;
    Vec3 local_position; ///< Of a part, along its body's axes.
    Quat local_rotation;

    [[nodiscard]] bool exists() const { return static_cast<bool>(entity); }
    [[nodiscard]] bool is_dynamic() const { return mobility == Mobility::dynamic; }
    [[nodiscard]] bool is_part() const { return body_slot != entity.slot; }
    [[nodiscard]] bool is_solid() const { return has_collider && !sensor; }
    [[nodiscard]] DVec3 centre() const { return position - widen(arm); }
};

/// Visits a body, and then its parts.
template <class Whole, class Visit> void each_member(Whole& body, const Visit& visit) {
    visit(body);
    for (Whole* part : body.parts) {
        visit(*part);
    }
}

/// Whether their layers, masks and kinship let two colliders meet.
inline bool may_meet(const Object& a, const Object& b) {
    return (a.layer & b.mask) != 0 && (b.layer & a.mask) != 0 && a.body_slot != b.body_slot &&
           a.root_slot != b.body_slot && b.root_slot != a.body_slot;
}

} // namespace orrery::physics
