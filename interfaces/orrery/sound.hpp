// Reads a sound, `resources.acquire<orr_sound>("coin.wav")`, or makes one in a recipe.
#pragma once

#include <orrery/abi/sound.h>
#include <orrery/resources.hpp>

#include <cstdint>
#include <span>

ORRERY_INTERFACE(orr_sound, ORR_SOUND_ID);
ORRERY_INTERFACE(orr_sound_decoder, ORR_SOUND_DECODER_ID);

namespace orrery {

/// What a loader returns for samples that come from `load.allocate`.
inline const orr_sound* keep_sound(const Load& load, std::uint32_t channels, std::uint32_t rate,
                                   std::span<const float> samples) {
    orr_sound& sound = load.allocate<orr_sound>(1).front();
    sound = {.struct_size = sizeof sound,
             .channels = channels,
             .rate = rate,
             .frames = samples.size() / channels,
             .samples = samples.data()};
    return &sound;
}

/// Decodes a streamed sound, which must outlive it.
class SoundStream {
public:
    SoundStream(const orr_sound_decoder& decoder, const orr_sound& sound)
        : decoder_(&decoder), channels_(sound.channels) {
        call(decoder, &orr_sound_decoder::open, &sound, &stream_);
    }
    SoundStream(const SoundStream&) = delete;
    SoundStream& operator=(const SoundStream&) = delete;
    ~SoundStream() { decoder_->close(decoder_, stream_); }

    /// Fills `samples` with whole frames, from frame `first` on.
    void read(std::uint64_t first, std::span<float> samples) const {
        call(*decoder_, &orr_sound_decoder::read, stream_, first,
             static_cast<std::uint32_t>(samples.size() / channels_), samples.data());
    }

private:
    const orr_sound_decoder* decoder_;
    std::uint32_t channels_;
    orr_sound_stream* stream_ = nullptr;
};

} // namespace orrery
