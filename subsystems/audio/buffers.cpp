#include "buffers.hpp"

#include <algorithm>
#include <cmath>

namespace orrery::audio {
namespace {

constexpr std::size_t budget_bytes = std::size_t{256} << 20U;

/// A file of floats can hold anything, and the limiter never recovers from a sum that overflows.
constexpr float loudest_sample = 16;

/// By the number of channels.
constexpr std::array<ALenum, ORR_MAX_SOUND_CHANNELS + 1> formats{0,
                                                                 AL_FORMAT_MONO_FLOAT32,
                                                                 AL_FORMAT_STEREO_FLOAT32,
                                                                 0,
                                                                 AL_FORMAT_QUAD32,
                                                                 0,
                                                                 AL_FORMAT_51CHN32,
                                                                 AL_FORMAT_61CHN32,
                                                                 AL_FORMAT_71CHN32};

/// Three channels are left, right and centre, and five add the rear pair. Each takes its place
/// in 5.1.
std::vector<float> spread_over_six(std::span<const float> samples, std::uint32_t channels) {
    std::vector<float> spread(samples.size() / channels * 6);
    for (std::size_t index = 0; index < samples.size(); ++index) {
        const std::size_t channel = index % channels;
        spread[index / channels * 6 + channel + (channel < 3 ? 0 : 1)] = samples[index];
    }
    return spread;
}

void upload(ALuint buffer, const orr_sound& sound, std::span<const float> samples) {
    const ALenum format = formats.at(played_channels(sound.channels));
    std::vector<float> spread;
    if (played_channels(sound.channels) != sound.channels) {
        samples = spread = spread_over_six(samples, sound.channels);
    }
    const auto is_tame = [](float sample) { return std::abs(sample) <= loudest_sample; };
    if (!std::ranges::all_of(samples, is_tame)) {
        spread = std::vector(samples.begin(), samples.end());
        for (float& sample : spread) {
            sample = is_tame(sample) ? sample : std::copysign(loudest_sample, sample);
        }
        samples = spread;
    }
    alGetError();
    if (samples.size_bytes() <= INT32_MAX) {
        alBufferData(buffer, format, samples.data(), static_cast<ALsizei>(samples.size_bytes()),
                     static_cast<ALsizei>(sound.rate));
    }
    if (samples.size_bytes() > INT32_MAX || alGetError() != AL_NO_ERROR) {
        throw Error("OpenAL cannot take its samples");
    }
}

} // namespace

std::shared_ptr<const WholeSound> WholeSounds::find(const Clip& clip) {
    if (const auto known = sounds_.find(&clip); known != sounds_.end()) {
        return known->second;
    }
    if (bytes_ > budget_bytes) {
        std::erase_if(sounds_, [this](const auto& entry) {
            const bool unused = entry.second.use_count() == 1;
            bytes_ -= unused ? entry.second->bytes : 0;
            return unused;
        });
    }

    const Resource<orr_sound> sound = clips_->acquire(clip);
    if (sound->samples == nullptr) {
        throw Error("it has changed since it was first loaded");
    }
    const std::span samples(sound->samples, sound->frames * sound->channels);
    const auto whole = std::make_shared<WholeSound>();
    upload(*whole->buffer, *sound, samples);
    whole->frames = sound->frames;
    whole->channels = sound->channels;
    whole->bytes = samples.size_bytes();
    bytes_ += whole->bytes;
    return sounds_[&clip] = whole;
}

Stream::Stream(const Clips& clips, const Clip& clip, double share)
    : sound_(clips.acquire(clip)), decoder_(clips.decoder(), *sound_),
      next_frame_(std::llround(share * static_cast<double>(sound_->frames))) {
    for (const AlBuffer& piece : pieces_) {
        spare_.push_back(*piece);
    }
}

bool Stream::decode_piece(bool loop) {
    if (next_frame_ >= sound_->frames && loop) {
        next_frame_ = 0;
    }
    if (next_frame_ >= sound_->frames || failed_) {
        return false;
    }
    const std::uint64_t frames = std::min<std::uint64_t>(
        std::clamp(sound_->rate / 3, 1024U, 1U << 17U), sound_->frames - next_frame_);
    samples_.resize(frames * sound_->channels);
    failed_ = true;
    decoder_.read(next_frame_, samples_);
    failed_ = false;
    next_frame_ += frames;
    return true;
}

void Stream::feed(const AlSource& source, bool loop) {
    // The state is read first: a source that stops after this is started again by the next call.
    ALint state = 0;
    ALint played = 0;
    alGetSourcei(*source, AL_SOURCE_STATE, &state);
    alGetSourcei(*source, AL_BUFFERS_PROCESSED, &played);
    for (; played > 0; --played) {
        alSourceUnqueueBuffers(*source, 1, &spare_.emplace_back());
    }
    for (; !spare_.empty() && decode_piece(loop); spare_.pop_back()) {
        upload(spare_.back(), *sound_, samples_);
        alSourceQueueBuffers(*source, 1, &spare_.back());
    }
    if (state != AL_PLAYING && spare_.size() < pieces_.size()) {
        alSourcePlay(*source);
    }
}

} // namespace orrery::audio
