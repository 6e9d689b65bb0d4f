#pragma once

#include "one_shots.hpp"
#include "playheads.hpp"
#include "soundscape.hpp"

#include <orrery/components/rendering.hpp>
#include <orrery/system.hpp>

#include <cstdint>
#include <optional>

namespace orrery::audio {

/// Follows the world, and tells what there is to hear in it.
class SoundscapeReader {
public:
    SoundscapeReader(World world, Clips& clips);

    /// All that `observe` and `read` touch.
    void declare(Access& access) const;

    /// After every tick and every jump.
    void observe(const Tick& tick);

    /// How many jumps there have been, and how many of them to another world.
    [[nodiscard]] std::uint64_t jumps() const { return jumps_; }
    [[nodiscard]] std::uint32_t world_number() const { return world_number_; }

    /// It lives until the next call.
    const Soundscape& read();

private:
    /// In the world's frame.
    struct Motion {
        DVec3 position;
        Quat rotation;
        Vec3 velocity;
    };

    [[nodiscard]] Ears find_ears() const;

    /// None if the entity has no place.
    [[nodiscard]] std::optional<Motion> motion_of(Entity entity) const;
    [[nodiscard]] Vec3 carried_velocity(Entity entity, DVec3 point) const;
    [[nodiscard]] Heard hear(const Cue& cue, const Volumes& local) const;
    void find_rooms();

    World world_;
    Playheads playheads_;
    OneShots one_shots_;
    Read<AudioSettings> settings_;
    Read<LocalAudio> local_;
    Read<Listener> listeners_;
    Read<Camera> cameras_;
    Read<LocalCamera> local_camera_;
    Read<ReverbZone> zones_;
    Read<Transform> transforms_;
    Read<Velocity> velocities_;
    Read<Parent> parents_;
    Soundscape scape_;
    std::uint64_t jumps_ = 0;
    std::uint32_t world_number_ = 0;
};

} // namespace orrery::audio
