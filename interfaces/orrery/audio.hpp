#pragma once

#include <orrery/abi/audio.h>
#include <orrery/interface.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

ORRERY_INTERFACE(orr_audio, ORR_AUDIO_ID);

namespace orrery {

enum class Speakers : std::uint32_t { stereo, headphones, mono, quad, five_one, seven_one };

inline std::uint32_t channel_count(Speakers speakers) {
    return orr_channel_count(static_cast<std::uint32_t>(speakers));
}

/// What a host does with the audio subsystem. <orrery/abi/audio.h> has the contract of each call.
class Audio {
public:
    explicit Audio(const orr_audio& audio) : audio_(&audio) {}

    void use_device(Speakers speakers) const {
        audio_->use_device(audio_, static_cast<std::uint32_t>(speakers));
    }

    void set_speed(float speed) const { audio_->set_speed(audio_, speed); }

    /// Fills `samples` with whole frames.
    void mix(Speakers speakers, std::span<float> samples) const {
        call(*audio_, &orr_audio::mix, static_cast<std::uint32_t>(speakers),
             static_cast<std::uint32_t>(samples.size() / channel_count(speakers)), samples.data());
    }

    [[nodiscard]] orr_audio_counts counts() const { return audio_->counts(audio_); }

private:
    const orr_audio* audio_;
};

} // namespace orrery
