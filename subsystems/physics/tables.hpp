// All that physics carries from one tick to the next. The rest of the module is rebuilt from these
// tables and the standard ones.
#pragma once

#include "joints/joint_record.hpp"
#include "shapes/collide.hpp"

#include <orrery/components/physics.hpp>
#include <orrery/table.hpp>

#include <array>
#include <cstdint>

namespace orrery::physics {

/// How an entity moves. A collider with a velocity and no body counts as kinematic.
enum class Mobility : std::uint32_t { fixed, kinematic, dynamic };
ORRERY_ENUM(Mobility, fixed, kinematic, dynamic);

/// A body or collider as physics last left it; a difference is someone's edit. Rows are numbered by
/// slot, but it is no component, because it must outlive its entity to show that the entity is
/// gone.
struct ObjectRecord {
    Entity entity;
    Entity body;

    /// A digest of the collider, the body and the pose. An awake dynamic body has nothing to be
    /// woken from, so it keeps none, and one in flight dirties no row here.
    std::uint64_t fingerprint = 0;

    Mobility mobility = Mobility::fixed;
    float still_seconds = 0;
    bool has_collider = false;
    bool sensor = false;
    bool disabled = false; ///< It is outside the world's bounds.
    bool asleep = false;
    Padding<4> padding;
};
ORRERY_ROWS(ObjectRecord, "physics_object", entity, body, fingerprint, mobility, still_seconds,
            has_collider, sensor, disabled, asleep, padding);

/// Two colliders that touch or are about to, and the forces on `b` from which the solver starts
/// next time. Forces, unlike impulses, stay right when the number of substeps changes.
struct ContactRecord {
    Entity a; ///< The sensor; else the one that is not dynamic; else the one in the lower slot.
    Entity b;
    std::array<float, max_manifold_points> forces{};
    Vec3 friction_force;
    float twist_torque = 0;
    std::array<std::uint16_t, max_manifold_points> features{};
    std::uint8_t manifold = 0; ///< Tells it from the pair's others.
    std::uint8_t colour = 0;
    bool touching = false;
    bool disabled = false; ///< By a hook.

    /// Against a mesh or a height field, the normal in 127ths, by which the manifold is found
    /// again.
    std::array<std::int8_t, 3> heading{};

    bool mid_blow = false; ///< The last tick's hit goes on in this one.
};
ORRERY_ROWS(ContactRecord, "physics_contact", a, b, forces, friction_force, twist_torque, features,
            manifold, colour, touching, disabled, heading, mid_blow);

/// What `apply_force` has added for the next step. Rows are numbered by slot.
struct PushRecord {
    Entity body;
    Vec3 force;
    Vec3 torque;
};
ORRERY_ROWS(PushRecord, "physics_push", body, force, torque);

/// The settings of the last step. A change in them wakes every body.
struct SettingsRecord {
    Vec3 gravity;
    bool sleep = false;
    Padding<3> padding;
};
ORRERY_TABLE(SettingsRecord, "physics_last_settings", ORR_TABLE_SINGLETON, ORR_TABLE_WORKING,
             gravity, sleep, padding);

/// The tables that a step or a call of the interface touches.
struct Tables {
    explicit Tables(World in)
        : world(in), clock(in), settings(in), occupants(in), parents(in), bodies(in), colliders(in),
          transforms(in), velocities(in), forces(in), events(in), objects(in), contacts(in),
          pushes(in), last_settings(in), joints(in), joint_states(in), joint_records(in) {}

    [[nodiscard]] Access access() const {
        return Access::of(settings, bodies, colliders, transforms, velocities, forces, events,
                          objects, contacts, pushes, last_settings, joints, joint_states,
                          joint_records);
    }

    World world;
    Read<WorldClock> clock;
    Read<PhysicsSettings> settings;
    Read<Occupant> occupants;
    Read<Parent> parents;
    Read<Body> bodies;
    Read<Collider> colliders;
    Write<Transform> transforms;
    Write<Velocity> velocities;
    Write<Force> forces;
    Write<ContactEvent> events;
    Write<ObjectRecord> objects;
    Write<ContactRecord> contacts;
    Write<PushRecord> pushes;
    Write<SettingsRecord> last_settings;
    Read<Joint> joints;
    Write<JointState> joint_states;
    Write<JointRecord> joint_records;
};

/// An error that names the entity.
inline Error error_at(World world, Entity entity, std::string_view cause) {
    return Error("entity \"" + world.label(entity) + "\": " + std::string(cause));
}

} // namespace orrery::physics
