// The tables of the module `swarm`, for game code. docs/guides/swarm.md says what they do.
#pragma once

#include <orrery/reflect.hpp>

#include <array>
#include <cstdint>

namespace orrery {

/// The box in which the boids live, and how many there are.
struct Swarm {
    static constexpr std::uint32_t most_boids = 4'000'000;
    static constexpr std::uint32_t most_flocks = 8;

    /// The ticks from a death to its event.
    static constexpr std::uint32_t death_delay = 4;

    DVec3 center;                                   ///< Of the box, whose walls keep the boids in.
    std::array<std::uint32_t, 3> cells{34, 34, 34}; ///< The box's size.
    float view_radius = 1; ///< How far a boid sees. It is also the side of a cell.

    /// It may change at any time. New boids appear anywhere in the box, and the highest ids go
    /// first, with no event.
    std::uint32_t count = 1000;

    std::uint32_t limit = 2'000'000; ///< A larger `count` is refused, as a slip.

    /// The boids whose death has not been told. The module writes it.
    std::uint32_t alive = 0;
    Padding<4> padding;
};
ORRERY_REFLECT(Swarm, "swarm", ORR_TABLE_SINGLETON, 0, center, (cells, .min = 1, .max = 256),
               (view_radius, .min = 0.001, .max = 1e6), count, (limit, .max = Swarm::most_boids),
               alive, padding);

/// What the boids of one number have in common. Accelerations are in metres a second squared.
struct SwarmFlock {
    /// A number that no entity has takes the defaults. Of two entities with one, the higher slot
    /// counts.
    std::uint32_t number = 0;

    float share = 1;           ///< Of new boids, beside the other flocks' shares.
    std::int32_t health = 100; ///< Of a new boid.
    float speed = 4;           ///< At which it cruises.
    float vigour = 2;          ///< How fast it returns to that speed, a second.

    /// How fast it takes the mean velocity of its neighbours, of any flock, a second.
    float alignment = 6;

    /// Times the mean offset to its neighbours, in view radii. Offsets to other flocks count
    /// negatively.
    float cohesion = 4;

    /// Each neighbour at d view radii, if that is under `spacing`, pushes by
    /// `separation * (spacing^2 - d^2) * d`.
    float separation = 12;

    float spacing = 0.7F; ///< A part of the view radius.
    float following = 3;  ///< Towards the flock's nearest leader.
    float avoidance = 24; ///< From a plane or a wall. It fades to nothing two cells away.
    Vec3 gravity;
    Color color;
    float size = 0.3F; ///< The length at which a boid is drawn.
};
ORRERY_REFLECT(SwarmFlock, "swarm_flock", ORR_TABLE_COMPONENT, 0,
               (number, .max = Swarm::most_flocks - 1), (share, .min = 0), (health, .min = 1),
               (speed, .min = 0), (vigour, .min = 0), (alignment, .min = 0), (cohesion, .min = 0),
               (separation, .min = 0), (spacing, .min = 0, .max = 1), (following, .min = 0),
               (avoidance, .min = 0), gravity, (color, .min = 0), (size, .above = 0, .max = 1e6));

/// Flies its entity's transform to a waypoint, and draws a flock after it.
struct SwarmLeader {
    DVec3 waypoint;          ///< In its parent's frame. The leader rests there.
    std::uint32_t flock = 0; ///< The number of the flock that follows.
    float speed = 4;
    float agility = 2; ///< How fast it turns to the waypoint, a second.
    Vec3 velocity;
};
ORRERY_REFLECT(SwarmLeader, "swarm_leader", ORR_TABLE_COMPONENT, 0, waypoint,
               (flock, .max = Swarm::most_flocks - 1), (speed, .min = 0), (agility, .min = 0),
               velocity);

/// An endless plane through its entity. A boid behind it is moved out, and bounces.
struct SwarmPlane {
    Vec3 normal{0, 1, 0}; ///< In the entity's frame. It points to the boids' side.
};
ORRERY_REFLECT(SwarmPlane, "swarm_plane", ORR_TABLE_COMPONENT, 0, normal);

/// Harms, once, each boid within `radius` of a box that lies along the world's axes: so in a
/// sphere, a capsule or a box.
struct SwarmAttack {
    DVec3 center;
    Vec3 half_extents;
    float radius = 0;
    std::int32_t damage = 100;
    std::uint32_t flocks = 0xFF; ///< Bit N says whether it harms flock N.
};
ORRERY_REFLECT(SwarmAttack, "swarm_attack", ORR_TABLE_EVENT, 0, center, (half_extents, .min = 0),
               (radius, .min = 0), (damage, .min = 0), flocks);

/// Makes a `swarm_attack` around its entity on every tick.
struct SwarmHazard {
    Vec3 half_extents;
    float radius = 0;
    std::int32_t damage = 100;
    std::uint32_t flocks = 0xFF;
};
ORRERY_REFLECT(SwarmHazard, "swarm_hazard", ORR_TABLE_COMPONENT, 0, (half_extents, .min = 0),
               (radius, .min = 0), (damage, .min = 0), flocks);

/// Comes four ticks after the tick of the death, in order of `boid`.
struct SwarmDeath {
    DVec3 position;
    std::uint32_t boid = 0;
    std::uint32_t flock = 0;
    std::uint32_t user_data = 0;
    Padding<4> padding;
};
ORRERY_REFLECT(SwarmDeath, "swarm_death", ORR_TABLE_EVENT, 0, position, boid, flock, user_data,
               padding);

/// A boid, whose id is its row number. A system that declares this table makes the GPU back end
/// wait for the device on every tick.
struct Boid {
    static constexpr int position_bits = 16;
    static constexpr int velocity_bits = 22;
    static constexpr std::uint16_t in_a_crowd = 0xFFFF;

    std::array<std::int32_t, 3> position{}; ///< In 2^-16 cells from the box's low corner.
    std::array<std::int32_t, 3> velocity{}; ///< In 2^-22 cells a tick.
    std::int32_t health = 100;
    std::uint32_t user_data = 0; ///< The game's own.
    std::uint8_t flock = 0;

    /// Zero while it lives, and one on the tick of its death. It stops one past the delay.
    std::uint8_t dead_for = 0;

    /// How many it saw in its last step, or 65535 in a crowd.
    std::uint16_t neighbours = 0;
};
ORRERY_REFLECT(Boid, "swarm_boid", ORR_TABLE_ROWS, 0, position, velocity, (health, .min = 0),
               user_data, (flock, .max = Swarm::most_flocks - 1), dead_for, neighbours);

inline DVec3 size_of(const Swarm& swarm) {
    return DVec3{1.0 * swarm.cells[0], 1.0 * swarm.cells[1], 1.0 * swarm.cells[2]} *
           swarm.view_radius;
}

inline DVec3 low_corner_of(const Swarm& swarm) {
    return swarm.center - size_of(swarm) / 2;
}

/// A boid's position, in the world.
inline DVec3 to_world(const Swarm& swarm, const std::array<std::int32_t, 3>& position) {
    const DVec3 steps{1.0 * position[0], 1.0 * position[1], 1.0 * position[2]};
    return low_corner_of(swarm) + steps * swarm.view_radius / (1 << Boid::position_bits);
}

/// In metres a second, where a tick lasts `dt`.
inline DVec3 velocity_of(const Swarm& swarm, const Boid& boid, float dt) {
    const DVec3 steps{1.0 * boid.velocity[0], 1.0 * boid.velocity[1], 1.0 * boid.velocity[2]};
    return steps * swarm.view_radius / (1 << Boid::velocity_bits) / dt;
}

} // namespace orrery
