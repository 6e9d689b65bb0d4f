// An engine whose sound is mixed into memory.
#pragma once

#include "support/signal.hpp"
#include "support/test_engine.hpp"

#include <orrery/audio.hpp>

#include <string>
#include <vector>

namespace orrery::test {

inline const std::string tone = "recipe:synth?frequency=1000";

/// An entity with a looping tone of 1,000 Hz. `more` is other lines of the entity.
inline std::string tone_at(const std::string& position, const std::string& more = "") {
    return "\n[[entity]]\ntransform.position = " + position + "\nsound.file = '" + tone +
           "'\nsound.loop = true\n" + more + "\n";
}

/// With no listener in the scene, it hears from the origin.
class Booth {
public:
    explicit Booth(EngineOptions options, Speakers speakers = Speakers::mono)
        : engine(with_audio(std::move(options))), audio(*engine.find<orr_audio>()),
          speakers_(speakers) {
        audio.mix(speakers, {});
    }
    explicit Booth(std::string_view scene, Speakers speakers = Speakers::mono)
        : Booth(options_for(scene), speakers) {}

    /// Steps at 120 Hz and at that speed, and returns each channel.
    std::vector<Signal> channels(std::size_t ticks, float speed = 1) {
        const std::size_t count = channel_count(speakers_);
        const std::size_t block = std::lround(400 / speed) * count;
        std::vector<float> frames(ticks * block);
        for (std::size_t tick = 0; tick < ticks; ++tick) {
            engine.step();
            audio.mix(speakers_, std::span(frames).subspan(tick * block, block));
        }
        std::vector<Signal> signals;
        signals.reserve(count);
        for (std::size_t channel = 0; channel < count; ++channel) {
            signals.push_back(Signal::channel_of(frames, channel, count));
        }
        return signals;
    }

    Signal hear(std::size_t ticks, float speed = 1) { return channels(ticks, speed).front(); }

    /// A fifth of a second, after as long again for changes to settle.
    Signal steady() { return hear(48).after(0.2); }

    /// Mixes with no step.
    Signal wait(std::size_t frames) const {
        std::vector<float> samples(frames * channel_count(speakers_));
        audio.mix(speakers_, samples);
        return Signal::channel_of(samples, 0, channel_count(speakers_));
    }

    Engine engine;
    Audio audio;

private:
    static EngineOptions with_audio(EngineOptions options) {
        options.roles = {"audio"};
        return options;
    }

    Speakers speakers_;
};

} // namespace orrery::test
