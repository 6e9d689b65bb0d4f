#include "mixer.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace orrery::audio {
namespace {

/// Frames and a device's clock differ by about this much, in seconds. A sound that is found no
/// later plays from its beginning, and a jump that is no longer moves no voice.
constexpr double leeway = 0.1;

/// Long enough for a device to mix a block with the gain at zero.
constexpr double fade_seconds = 0.06;

constexpr double seconds_between_looks = 0.05;
constexpr double muffling_seconds = 0.04;
constexpr float fewest_highs = 1e-4F;

/// A voice keeps its place until another is this much more audible, so that two do not take turns.
constexpr float incumbent_edge = 1.25F;

/// Streams are fed between blocks of this many frames.
constexpr std::size_t block_frames = 512;

void place_listener(const Soundscape& scape) {
    const Ears& ears = scape.ears;
    const Vec3 ahead = ears.rotation * forward;
    const Vec3 above = ears.rotation * up;
    const std::array orientation{ahead.x, ahead.y, ahead.z, above.x, above.y, above.z};
    alListenerfv(AL_ORIENTATION, orientation.data());
    alListener3f(AL_VELOCITY, ears.velocity.x, ears.velocity.y, ears.velocity.z);
    alSpeedOfSound(scape.settings.speed_of_sound);
    alDopplerFactor(scape.settings.doppler);
}

float highs_through(std::uint32_t walls, float muffling) {
    float highs = 1;
    for (; walls > 0; --walls) {
        highs *= 1 - muffling;
    }
    return std::clamp(highs, fewest_highs, 1.0F);
}

/// A wall that comes or goes is not switched, which would click.
float eased(float highs, float sought, double seconds) {
    if (std::abs(sought - highs) < 0.01F * sought) {
        return sought;
    }
    return highs + (sought - highs) * static_cast<float>(seconds / (seconds + muffling_seconds));
}

/// While it lives, OpenAL holds changes back, so that no block has half of them.
struct Batch {
    Batch() { alDeferUpdatesSOFT(); }
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;
    ~Batch() { alProcessUpdatesSOFT(); }
};

} // namespace

Mixer::Mixer(Device::Kind kind, Speakers speakers, Clips& clips, const Walls& walls)
    : device_(kind, speakers), clips_(&clips), walls_(&walls) {
    const Device::Current current(device_);
    wholes_ = std::make_unique<WholeSounds>(clips);
    reverbs_ = std::make_unique<Reverbs>();
}

Mixer::~Mixer() {
    const Device::Current current(device_);
    playing_.clear();
    next_.clear();
    fading_.clear();
    wholes_.reset();
    reverbs_.reset();
}

orr_audio_counts Mixer::counts() const {
    const Device::Current current(device_);
    const auto sounding = std::ranges::count_if(
        playing_, [](const Playing& one) { return one.voice && one.voice->playing(); });
    return {static_cast<std::uint32_t>(sounding), dropped_, started_};
}

void Mixer::update(const Soundscape& scape, const Passage& passage) {
    if (!is_unbroken(scape, passage)) {
        silence(0);
    }
    const Device::Current current(device_);
    const Batch batch;
    pass(passage.seconds);
    place_listener(scape);
    reverbs_->follow(scape.rooms);

    if (passage.jumped) {
        follow_moved_causes(scape);
    }
    choose(scape);
    next_.clear();
    for (const Candidate& candidate : candidates_) {
        next_.push_back(candidate.playing != nullptr ? std::move(*candidate.playing)
                                                     : Playing{candidate.heard->cue->key});
    }
    fade_out_all();
    playing_.swap(next_);
    for (std::size_t index = 0; index < playing_.size(); ++index) {
        play({candidates_[index].heard, &playing_[index]}, scape, passage);
    }
    feed_streams();
    tick_ = scape.tick;
    speed_ = passage.speed;
}

/// A rollback jumps back and comes forward again, and so ends where the device expects the world.
bool Mixer::is_unbroken(const Soundscape& scape, const Passage& passage) const {
    if (!tick_ || !passage.jumped) {
        return true;
    }
    const double moved = (static_cast<double>(scape.tick) - static_cast<double>(*tick_)) * scape.dt;
    const double allowed =
        device_.kind() == Device::Kind::real ? leeway * speed_ + scape.dt : scape.dt / 2;
    return moved >= 0 && std::abs(moved - passage.seconds * speed_) <= allowed;
}

void Mixer::silence(double seconds_passed) {
    const Device::Current current(device_);
    pass(seconds_passed);
    fade_out_all();
    reverbs_->follow({});
    tick_.reset();
    dropped_ = 0;
}

void Mixer::pass(double seconds) {
    now_ += seconds;
    while (!fading_.empty() && fading_.front().until <= now_) {
        fading_.pop_front();
    }
}

void Mixer::fade_out_all() {
    for (Playing& one : playing_) {
        if (one.voice && one.voice->playing()) {
            one.voice->fade_out();
            fading_.push_back({std::move(one.voice), now_ + fade_seconds});
        }
    }
    playing_.clear();
    while (fading_.size() > most_voices) {
        fading_.pop_front();
    }
}

/// A rollback may move a hit by a few ticks. Its voice then plays on under the new key.
void Mixer::follow_moved_causes(const Soundscape& scape) {
    const auto key_of = [](const Heard& heard) { return heard.cue->key; };
    const auto reach = static_cast<std::uint64_t>(leeway / scape.dt);
    for (Playing& one : playing_) {
        if (one.key.cause == CueKey::Cause::component ||
            std::ranges::binary_search(scape.sounds, one.key, {}, key_of)) {
            continue;
        }
        const CueKey first{one.key.entity, one.key.tick - std::min(one.key.tick, reach)};
        for (auto heard = std::ranges::lower_bound(scape.sounds, first, {}, key_of);
             heard != scape.sounds.end() && key_of(*heard).entity == one.key.entity &&
             key_of(*heard).tick <= one.key.tick + reach;
             ++heard) {
            CueKey moved = one.key;
            moved.tick = key_of(*heard).tick;
            if (moved == key_of(*heard) &&
                std::ranges::count(playing_, moved, &Playing::key) == 0) {
                one.key = moved;
                break;
            }
        }
    }
    std::ranges::sort(playing_, {}, &Playing::key);
}

void Mixer::choose(const Soundscape& scape) {
    candidates_.clear();
    auto known = playing_.begin();
    for (const Heard& heard : scape.sounds) {
        const CueKey& key = heard.cue->key;
        known =
            std::find_if(known, playing_.end(), [&](const Playing& one) { return one.key >= key; });
        Playing* own = known != playing_.end() && known->key == key ? &*known : nullptr;
        if (!heard.cue->over() || (own != nullptr && own->voice && own->voice->playing())) {
            candidates_.push_back({&heard, own});
        }
    }
    keep_most_audible(std::min(scape.settings.voices, most_voices));
}

void Mixer::keep_most_audible(std::size_t limit) {
    dropped_ = static_cast<std::uint32_t>(candidates_.size() - std::min(candidates_.size(), limit));
    if (dropped_ == 0) {
        return;
    }
    std::ranges::stable_sort(candidates_, std::greater{}, [](const Candidate& candidate) {
        return candidate.heard->audibility * (candidate.playing != nullptr ? incumbent_edge : 1);
    });
    candidates_.resize(limit);
    std::ranges::sort(candidates_, {}, &Candidate::heard);
}

void Mixer::play(const Candidate& candidate, const Soundscape& scape, const Passage& passage) {
    const Heard& heard = *candidate.heard;
    Playing& own = *candidate.playing;
    const bool is_new = own.next_look == 0;
    if (now_ >= own.next_look) {
        own.next_look = now_ + seconds_between_looks;
        own.highs_sought = highs_through(walls_->before(heard, scape), scape.settings.muffling);
    }
    own.highs = is_new ? own.highs_sought : eased(own.highs, own.highs_sought, passage.seconds);

    const Treatment treatment{passage.speed, own.highs, reverbs_->send_for(heard),
                              channel_count(device_.speakers())};
    try {
        if (own.voice) {
            own.voice->follow(heard, treatment);
        } else if (is_new) {
            own.voice = std::make_unique<Voice>(heard, treatment, start_of(*heard.cue, passage),
                                                *clips_, *wholes_);
            ++started_;
        }
    } catch (const Error& error) {
        clips_->report(*heard.cue->clip, error);
    }
}

double Mixer::start_of(const Cue& cue, const Passage& passage) const {
    const bool just_found = tick_ && (cue.key.tick > *tick_ || passage.jumped);
    return just_found && cue.seconds < leeway ? 0 : cue.seconds;
}

void Mixer::feed_streams() {
    for (const Playing& one : playing_) {
        try {
            if (one.voice) {
                one.voice->feed();
            }
        } catch (const Error& error) {
            clips_->report(one.voice->clip(), error);
        }
    }
}

void Mixer::render(std::span<float> samples) {
    const Device::Current current(device_);
    const std::size_t block = block_frames * channel_count(device_.speakers());
    for (std::size_t first = 0; first < samples.size(); first += block) {
        if (first != 0) {
            feed_streams();
        }
        device_.render(samples.subspan(first, std::min(block, samples.size() - first)));
    }
}

} // namespace orrery::audio
