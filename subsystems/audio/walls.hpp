#pragma once

#include "soundscape.hpp"

#include <orrery/physics.hpp>
#include <orrery/table.hpp>

namespace orrery::audio {

/// Asks physics what stands between the listener and a sound.
class Walls {
public:
    /// With no physics there are no walls.
    Walls(World world, const orr_physics* physics) : physics_(physics), parents_(world) {}

    /// Counts the bodies in the way, but for those that carry the listener or the sound.
    [[nodiscard]] std::uint32_t before(const Heard& heard, const Soundscape& scape) const;

private:
    [[nodiscard]] bool carries(Entity carrier, Entity entity) const;

    const orr_physics* physics_;
    Read<Parent> parents_;
};

} // namespace orrery::audio
