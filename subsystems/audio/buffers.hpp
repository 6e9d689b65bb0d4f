// Gives OpenAL the samples of sounds: whole, or a piece at a time. All of it needs its device to be
// current.
#pragma once

#include "clips.hpp"
#include "openal.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

namespace orrery::audio {

/// OpenAL has no format for 3 or 5 channels, so they play as 5.1.
inline std::uint32_t played_channels(std::uint32_t channels) {
    return channels == 3 || channels == 5 ? 6 : channels;
}

struct WholeSound {
    AlBuffer buffer;
    std::uint64_t frames = 0;
    std::uint32_t channels = 0;
    std::size_t bytes = 0;
};

/// The sounds that are not streamed. Those that no voice holds are dropped when over a budget.
class WholeSounds {
public:
    explicit WholeSounds(const Clips& clips) : clips_(&clips) {}

    std::shared_ptr<const WholeSound> find(const Clip& clip);

private:
    const Clips* clips_;
    std::map<const Clip*, std::shared_ptr<const WholeSound>> sounds_;
    std::size_t bytes_ = 0;
};

/// Keeps about a second of a long sound queued on a source, which must let go of it first.
class Stream {
public:
    /// `share` is how far into the clip it begins, from 0 up to 1.
    Stream(const Clips& clips, const Clip& clip, double share);

    [[nodiscard]] std::uint32_t channels() const { return sound_->channels; }

    /// Replaces the pieces that have played, and starts the source if it has run dry. If it throws,
    /// the stream is over.
    void feed(const AlSource& source, bool loop);

private:
    [[nodiscard]] bool decode_piece(bool loop);

    Resource<orr_sound> sound_;
    SoundStream decoder_;
    std::uint64_t next_frame_;
    bool failed_ = false;
    std::array<AlBuffer, 4> pieces_;
    std::vector<ALuint> spare_;
    std::vector<float> samples_;
};

} // namespace orrery::audio
