#pragma once

#include "buffers.hpp"
#include "openal.hpp"
#include "reverbs.hpp"
#include "soundscape.hpp"

#include <memory>
#include <optional>

namespace orrery::audio {

/// What the mixer adds to a sound.
struct Treatment {
    float speed = 1;
    float highs = 1; ///< The share that gets through the walls.
    Send send;
    std::uint32_t speaker_count = 2;
};

/// A sound on an OpenAL source. Its device must be current.
class Voice {
public:
    /// Starts playing `seconds` into the clip. Throws if that cannot be read.
    Voice(const Heard& heard, const Treatment& treatment, double seconds, const Clips& clips,
          WholeSounds& wholes);

    /// Tells OpenAL only what has changed.
    void follow(const Heard& heard, const Treatment& treatment);

    /// Keeps a stream supplied. If it throws, the voice plays what it has and ends.
    void feed();

    /// OpenAL ramps to a new gain, where stopping a source would click.
    void fade_out() const { alSourcef(*source_, AL_GAIN, 0); }

    [[nodiscard]] bool playing() const;
    [[nodiscard]] const Clip& clip() const { return *clip_; }

private:
    /// As OpenAL last heard them; none until it has.
    struct Sent {
        std::optional<float> gain, pitch, radius, rolloff, inner, outer, outer_gain, highs;
        std::optional<Vec3> offset, velocity, facing;
        std::optional<bool> placed, loop;
        Send send;
    };

    void set(ALenum property, std::optional<float>& sent, float value) const;
    void set(ALenum property, std::optional<Vec3>& sent, Vec3 value) const;
    void place(const Heard& heard, std::uint32_t speaker_count);
    void filter(float highs, Send send);

    const Clip* clip_;
    std::shared_ptr<const WholeSound> whole_;
    std::unique_ptr<Stream> stream_;
    AlSource source_; ///< After what it plays, so that it is destroyed first.
    Sent sent_;
};

} // namespace orrery::audio
