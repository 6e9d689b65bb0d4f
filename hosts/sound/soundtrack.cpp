#include "soundtrack.hpp"

#include <cmath>

namespace orrery {

Soundtrack::Soundtrack(const SoundOptions& options, Session& session)
    : session_(&session), speakers_(options.chosen_speakers()),
      file_(options.file, channel_count(speakers_), ORR_MIX_RATE) {
    mix(0);
    session.on_tick([this] { add_tick(); });
}

void Soundtrack::add_tick() {
    frames_due_ += ORR_MIX_RATE / (session_->engine().clock().tick_rate * speed_);
    const double frames = std::round(frames_due_);
    frames_due_ -= frames;
    mix(static_cast<std::size_t>(std::max(frames, 0.0)));
}

void Soundtrack::mix(std::size_t frames) {
    const auto* found = session_->engine().find<orr_audio>();
    if (found == nullptr) {
        throw Error("--audio: nothing can be mixed, because no module provides " ORR_AUDIO_ID);
    }
    const Audio audio(*found);
    speed_ = session_->clock().speed();
    audio.set_speed(static_cast<float>(speed_));

    // A slow tick can last for minutes, and is mixed a second at a time.
    do {
        const std::size_t block = std::min<std::size_t>(frames, ORR_MIX_RATE);
        samples_.resize(block * channel_count(speakers_));
        audio.mix(speakers_, samples_);
        file_.write(samples_);
        frames -= block;
    } while (frames > 0);
}

} // namespace orrery
