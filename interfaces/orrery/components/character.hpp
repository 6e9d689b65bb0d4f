// The component of the subsystem "character". <orrery/abi/components/character.h> has it for C, and
// docs/guides/character.md says what it does. It is no standard table: a scene that names it loads
// the subsystem.
#pragma once

#include <orrery/reflect.hpp>

namespace orrery {

/// A capsule that walks. Its up is its transform's Y, and vectors are along the world's axes.
struct Character {
    /// Game code sets it.
    Vec3 walk;         ///< The wanted velocity over the ground. Its upward part is ignored.
    bool jump = false; ///< The next tick clears it, and jumps if the character is on the ground.

    /// The controller sets it.
    bool on_ground = false; ///< Whether it stands on something.
    Padding<2> padding;
    Entity ground;        ///< The body or the static collider that it stands on.
    Vec3 ground_normal;   ///< Also of a steep slope that it slides down. Zero in the air.
    Vec3 ground_velocity; ///< In the air, that of the ground it left. `walk` is relative to it.

    Vec3 velocity; ///< With the ground's in it. Game code may add to it, to throw it.

    float acceleration = 40;       ///< At which it reaches `walk`, and stops.
    float air_control = 0.25F;     ///< The share of `acceleration` that it has off the ground.
    float jump_speed = 5;          ///< Upwards. A run uphill adds its climb.
    float steepest_slope = pi / 4; ///< It cannot climb steeper ground, and slides down it.
    float step_height = 0.3F;      ///< The highest step that it climbs.
    float snap_distance = 0.3F;    ///< It follows ground that drops by no more than this.
    float mass = 80; ///< With which it weighs on a dynamic body, up to ten times that body's own.
    float strength = 600; ///< The greatest force with which it pushes one.
};
ORRERY_REFLECT(Character, "character", ORR_TABLE_COMPONENT, 0, walk, jump, on_ground, padding,
               ground, ground_normal, ground_velocity, velocity, (acceleration, .above = 0),
               (air_control, .min = 0, .max = 1), (jump_speed, .min = 0),
               (steepest_slope, .min = 0, .max = 1.4), (step_height, .min = 0),
               (snap_distance, .min = 0), (mass, .min = 0), (strength, .min = 0));

} // namespace orrery
