// What there is to hear at one tick. Places are offsets from the listener, along the world's axes,
// so floats serve however far it is from the origin.
#pragma once

#include "cue.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace orrery::audio {

/// It is OpenAL's formula, which it applies itself to all but what goes to a reverberator.
inline float distance_gain(const Sound& sound, float distance) {
    return sound.radius /
           (sound.radius + sound.rolloff * (std::max(distance, sound.radius) - sound.radius));
}

struct Placement {
    Vec3 offset;
    Vec3 velocity;
    Vec3 facing = forward;
};

struct Heard {
    const Cue* cue = nullptr;
    bool placed = false;
    Placement place;
    float gain = 0;       ///< Its own volume and its buses'.
    float audibility = 0; ///< The gain, after distance and its cone.
};

struct Room {
    Entity entity;
    ReverbZone zone; ///< With its entity's scale in `half_extents`.
    Vec3 offset;
    Quat rotation;

    /// From the box to a point; zero inside.
    [[nodiscard]] float distance_to(Vec3 point) const {
        const Vec3 local = inverse(rotation) * (point - offset);
        return length(Vec3{std::max(std::abs(local.x) - zone.half_extents.x, 0.0F),
                           std::max(std::abs(local.y) - zone.half_extents.y, 0.0F),
                           std::max(std::abs(local.z) - zone.half_extents.z, 0.0F)});
    }

    /// 1 inside, and 0 beyond its fade.
    [[nodiscard]] float weight_at(Vec3 point) const {
        const float distance = distance_to(point);
        return distance < zone.fade ? 1 - distance / zone.fade : static_cast<float>(distance == 0);
    }
};

struct Ears {
    Entity entity;
    DVec3 position;
    Quat rotation;
    Vec3 velocity;
    float volume = 1;
};

struct Soundscape {
    std::uint64_t tick = 0;
    double dt = 0;
    AudioSettings settings;
    Ears ears;
    std::vector<Cue> cues;
    std::vector<Heard> sounds; ///< The audible ones of `cues`, in order of key.
    std::vector<Room> rooms;   ///< Nearest first.
};

} // namespace orrery::audio
