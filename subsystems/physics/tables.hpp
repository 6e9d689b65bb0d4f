// All that physics carries from one tick to the next. The rest of the module is rebuilt from these
// tables and the standard ones.
#pragma once

#include "collide.hpp"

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

    /// In the world's frame. A dynamic body keeps it current only while `still_seconds` is above
    /// zero: until then an edit has nothing to wake, and a body in flight dirties no row here.
    Transform transform;

    Collider collider;
    Body body;
    Mobility mobility = Mobility::fixed;
    float still_seconds = 0;
    bool solid = false; ///< It has a collider.
    bool asleep = false;
    Padding<2> padding;
};
ORRERY_ROWS(ObjectRecord, "physics_object", entity, transform, collider, body, mobility,
            still_seconds, solid, asleep, padding);

struct PointRecord {
    std::uint32_t feature = 0;
    float force = 0;
};
ORRERY_STRUCT(PointRecord, feature, force);

/// Two colliders that touch or are about to, and the forces on `b` from which the solver starts
/// next time. Forces, unlike impulses, stay right when the number of substeps changes.
struct ContactRecord {
    Entity a; ///< The one in the lower slot.
    Entity b;
    std::array<PointRecord, max_manifold_points> points;
    Vec3 friction_force;
    float twist_torque = 0;
};
ORRERY_ROWS(ContactRecord, "physics_contact", a, b, points, friction_force, twist_torque);

/// The settings of the last step. A change in them wakes every body.
struct SettingsRecord {
    Vec3 gravity;
    bool sleep = false;
    Padding<3> padding;
};
ORRERY_SINGLETON(SettingsRecord, "physics_last_settings", gravity, sleep, padding);

/// The tables that a step touches.
struct Tables {
    explicit Tables(World in)
        : world(in), occupants(in), parents(in), bodies(in), colliders(in), transforms(in),
          velocities(in), objects(in), contacts(in), last_settings(in) {}

    [[nodiscard]] Access access() const {
        return Access::of(bodies, colliders, transforms, velocities, objects, contacts,
                          last_settings);
    }

    World world;
    Read<Occupant> occupants;
    Read<Parent> parents;
    Read<Body> bodies;
    Read<Collider> colliders;
    Write<Transform> transforms;
    Write<Velocity> velocities;
    Write<ObjectRecord> objects;
    Write<ContactRecord> contacts;
    Write<SettingsRecord> last_settings;
};

} // namespace orrery::physics
