#pragma once

#include "clips.hpp"

#include <orrery/components/audio.hpp>

#include <algorithm>
#include <compare>
#include <cstdint>

namespace orrery::audio {

/// Names one playing of a sound by its cause, so that it is the same each time its tick is made.
struct CueKey {
    enum class Cause : std::uint8_t { component, event, impact };

    Entity entity;
    std::uint64_t tick = 0;
    Cause cause = Cause::component;
    Entity other;
    orr_blob file = 0;
    std::uint32_t ordinal = 0; ///< Among those of one tick that are alike in all else.

    friend auto operator<=>(const CueKey&, const CueKey&) = default;
};

/// One playing of a sound, at some tick.
struct Cue {
    CueKey key;
    const Clip* clip = nullptr;
    Sound sound;
    DVec3 position;     ///< Unless it comes from its entity.
    double seconds = 0; ///< How far into the clip it is.

    /// By the world's clock. A voice that has fallen behind may still play to its end.
    [[nodiscard]] bool over() const { return !sound.loop && seconds >= clip->seconds; }
};

/// Systems are not held to a field's range.
inline float usable_pitch(float pitch) {
    return std::clamp(pitch, 0.01F, 16.0F);
}

} // namespace orrery::audio
