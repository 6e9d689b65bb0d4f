// Moves a capsule as far as the colliders around it allow, and out of those that it overlaps.
#pragma once

#include "surroundings.hpp"

#include <vector>

namespace orrery::character {

enum class Gait {
    glide, ///< It slides along every surface alike.
    walk   ///< Walkable ground lifts it without slowing it, and steeper ground is an upright wall.
};

/// A surface that was in the way.
struct Obstacle {
    Touch touch;
    Vec3 normal; ///< The touch's, as the gait takes it.
    bool is_wall = false;
};

struct Slide {
    Vec3 end;
    std::vector<Obstacle> obstacles;
};

/// Among colliders that stay where they are.
Slide slide(const Surroundings& around, Vec3 from, Vec3 motion, Gait gait);

/// Lets the tick pass for the colliders: `carrier`, if there is one, takes the capsule along by
/// `motion`, and the others that are driven push it. Returns where it ends.
Vec3 ride(const Surroundings& around, Vec3 from, Entity carrier, Vec3 motion, Gait gait);

/// Takes out of a velocity what leads into the obstacles faster than they recede. It is relative to
/// `frame`.
Vec3 deflect(const Surroundings& around, Vec3 velocity, Vec3 frame,
             const std::vector<Obstacle>& obstacles);

} // namespace orrery::character
