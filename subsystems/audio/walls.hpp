#pragma once

#include "soundscape.hpp"

#include <orrery/physics.hpp>
#include <orrery/table.hpp>

namespace orrery::audio {

/// Asks physics what stands between the listener and a sound.
class Walls {
public:
    /// With no physics there are no walls.
    Walls(World world, const orr_physics* physics)
        : physics_(physics), parents_(world), bodies_(world) {}

    void declare(Access& access) const { bodies_.declare(access); }

    /// Counts the bodies in the way, but for those that carry the listener or the sound. Of the two
    /// in an impact, one that cannot move is a wall like any other.
    [[nodiscard]] std::uint32_t before(const Heard& heard, const Soundscape& scape) const;

private:
    [[nodiscard]] bool carries(Entity carrier, Entity entity) const;

    const orr_physics* physics_;
    Read<Parent> parents_;
    Read<Body> bodies_;
};

} // namespace orrery::audio
