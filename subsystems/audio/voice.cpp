#include "voice.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace orrery::audio {
namespace {

constexpr float highest_gain = 256;

/// OpenAL measures a cone from side to side, in degrees.
float cone_degrees(float radians_from_axis) {
    return std::clamp(radians_from_axis * (360 / pi), 0.0F, 360.0F);
}

template <class T> bool changes(std::optional<T>& sent, T value) {
    return std::exchange(sent, value) != value;
}

} // namespace

Voice::Voice(const Heard& heard, const Treatment& treatment, double seconds, const Clips& clips,
             WholeSounds& wholes)
    : clip_(heard.cue->clip) {
    const double share = std::fmod(seconds, clip_->seconds) / clip_->seconds;
    if (clip_->streamed) {
        stream_ = std::make_unique<Stream>(clips, *clip_, share);
    } else {
        whole_ = wholes.find(*clip_);
    }
    alSourcef(*source_, AL_MAX_GAIN, highest_gain);
    alSourcei(*source_, AL_AUXILIARY_SEND_FILTER_GAIN_AUTO, AL_FALSE);
    follow(heard, treatment);

    if (stream_) {
        feed();
        return;
    }
    const auto frames = static_cast<double>(whole_->frames);
    alSourcei(*source_, AL_BUFFER, whole_->buffer.value());
    alSourcei(*source_, AL_SAMPLE_OFFSET,
              static_cast<ALint>(std::min(std::round(share * frames), frames - 1)));
    alSourcePlay(*source_);
}

void Voice::set(ALenum property, std::optional<float>& sent, float value) const {
    if (changes(sent, value)) {
        alSourcef(*source_, property, value);
    }
}

void Voice::set(ALenum property, std::optional<Vec3>& sent, Vec3 value) const {
    if (changes(sent, value)) {
        alSource3f(*source_, property, value.x, value.y, value.z);
    }
}

void Voice::follow(const Heard& heard, const Treatment& treatment) {
    const Sound& sound = heard.cue->sound;
    set(AL_GAIN, sent_.gain, std::min(heard.gain, highest_gain));
    set(AL_PITCH, sent_.pitch, usable_pitch(sound.pitch) * treatment.speed);
    if (changes(sent_.loop, sound.loop) && !stream_) {
        alSourcei(*source_, AL_LOOPING, static_cast<ALint>(sound.loop));
    }
    place(heard, treatment.speaker_count);
    filter(treatment.highs, treatment.send);
}

void Voice::place(const Heard& heard, std::uint32_t speaker_count) {
    if (changes(sent_.placed, heard.placed)) {
        // OpenAL drops a direct channel that has no speaker, and pans the others.
        const std::uint32_t channels = stream_ ? stream_->channels() : whole_->channels;
        const bool fits = channels == 2
                              ? speaker_count >= 2
                              : channels > 2 && played_channels(channels) == speaker_count;
        alSourcei(*source_, AL_SOURCE_SPATIALIZE_SOFT, static_cast<ALint>(heard.placed));
        alSourcei(*source_, AL_DIRECT_CHANNELS_SOFT, static_cast<ALint>(!heard.placed && fits));
    }
    if (!heard.placed) {
        return;
    }
    const Sound& sound = heard.cue->sound;
    set(AL_POSITION, sent_.offset, heard.place.offset);
    set(AL_VELOCITY, sent_.velocity, heard.place.velocity);
    set(AL_REFERENCE_DISTANCE, sent_.radius, sound.radius);
    set(AL_ROLLOFF_FACTOR, sent_.rolloff, sound.rolloff);
    set(AL_CONE_INNER_ANGLE, sent_.inner, cone_degrees(sound.cone.inner_angle));
    if (sound.cone.inner_angle < pi) {
        set(AL_DIRECTION, sent_.facing, heard.place.facing);
        set(AL_CONE_OUTER_ANGLE, sent_.outer, cone_degrees(sound.cone.outer_angle));
        set(AL_CONE_OUTER_GAIN, sent_.outer_gain, sound.cone.outer_volume);
    }
}

/// A wall takes the highs, and of the lows a quarter as many decibels.
void Voice::filter(float highs, Send send) {
    const bool muffling_changes = changes(sent_.highs, highs);
    if (std::exchange(sent_.send, send) == send && !muffling_changes) {
        return;
    }
    // A source copies a filter's settings when it is given one.
    const AlFilter filter;
    const float lows = std::sqrt(std::sqrt(highs));
    alFilteri(*filter, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    alFilterf(*filter, AL_LOWPASS_GAINHF, highs / lows);
    alFilterf(*filter, AL_LOWPASS_GAIN, lows);
    alSourcei(*source_, AL_DIRECT_FILTER, filter.value());
    alFilterf(*filter, AL_LOWPASS_GAIN, lows * send.gain);
    alSource3i(*source_, AL_AUXILIARY_SEND_FILTER, send.slot, 0, filter.value());
}

void Voice::feed() {
    if (stream_) {
        stream_->feed(source_, sent_.loop.value_or(false));
    }
}

bool Voice::playing() const {
    ALint state = 0;
    alGetSourcei(*source_, AL_SOURCE_STATE, &state);
    return state == AL_PLAYING;
}

} // namespace orrery::audio
