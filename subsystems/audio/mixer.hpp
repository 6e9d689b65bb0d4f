#pragma once

#include "device.hpp"
#include "reverbs.hpp"
#include "voice.hpp"
#include "walls.hpp"

#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace orrery::audio {

/// Keeps one device's voices in step with a soundscape.
///
/// It compares what should be heard with what is playing, by key, and is told nothing of how the
/// world got there. So a sound that a rollback makes again plays on, one whose cause was undone
/// stops, and one that a seek lands in starts from its middle.
class Mixer {
public:
    /// What has happened since the last update.
    struct Passage {
        double seconds = 0; ///< On the device.
        float speed = 1;    ///< From now on; above zero.
        bool jumped = false;
    };

    /// Throws if there is no such device.
    Mixer(Device::Kind kind, Speakers speakers, Clips& clips, const Walls& walls);
    Mixer(const Mixer&) = delete;
    Mixer& operator=(const Mixer&) = delete;
    ~Mixer();

    [[nodiscard]] const Device& device() const { return device_; }
    [[nodiscard]] orr_audio_counts counts() const;

    void update(const Soundscape& scape, const Passage& passage);

    /// Ends every voice and tail. The next update starts each sound where the world has it.
    void silence(double seconds_passed);

    /// For a device in memory. Fills `samples` with whole frames.
    void render(std::span<float> samples);

private:
    struct Playing {
        CueKey key;
        std::unique_ptr<Voice> voice;
        float highs = 1;
        float highs_sought = 1;
        double next_look = 0; ///< When to look for walls again.
    };
    struct Fading {
        std::unique_ptr<Voice> voice;
        double until = 0;
    };
    struct Candidate {
        const Heard* heard;
        Playing* playing;
    };

    [[nodiscard]] bool is_unbroken(const Soundscape& scape, const Passage& passage) const;
    void pass(double seconds);
    void follow_moved_causes(const Soundscape& scape);
    void choose(const Soundscape& scape);
    void keep_most_audible(std::size_t limit);
    void fade_out_all();
    void play(const Candidate& candidate, const Soundscape& scape, const Passage& passage);
    [[nodiscard]] double start_of(const Cue& cue, const Passage& passage) const;
    void feed_streams();

    Device device_;
    Clips* clips_;
    const Walls* walls_;
    std::unique_ptr<Reverbs> reverbs_;
    std::unique_ptr<WholeSounds> wholes_;
    std::vector<Playing> playing_; ///< In order of key.
    std::vector<Playing> next_;
    std::vector<Candidate> candidates_;
    std::deque<Fading> fading_;
    double now_ = 0;
    float speed_ = 1;
    std::optional<std::uint64_t> tick_; ///< Of the last update; none after a silence.
    std::uint32_t dropped_ = 0;
    std::uint64_t started_ = 0;
};

} // namespace orrery::audio
