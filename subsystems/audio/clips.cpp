#include "clips.hpp"

#include <algorithm>

namespace orrery::audio {

const Clip* Clips::find(ResourceName file) {
    if (!file) {
        return nullptr;
    }
    const auto [known, added] = clips_.try_emplace(file.name.blob);
    std::optional<Clip>& clip = known->second;
    if (added) {
        try {
            clip = load(std::string(world_.text(file.name)));
        } catch (const Error& error) {
            failures_.emplace_back(error.what());
        }
    }
    return clip ? &*clip : nullptr;
}

Clip Clips::load(std::string name) const {
    const Resource<orr_sound> sound = resources_.acquire<orr_sound>(name);
    if (sound->channels - 1 >= ORR_MAX_SOUND_CHANNELS || sound->rate == 0 || sound->frames == 0) {
        throw Error(name + ": its loader gave it no frames, no rate, or too many channels");
    }
    if (sound->samples == nullptr && decoder_ == nullptr) {
        throw Error(name + ": it is streamed, and no module provides " ORR_SOUND_DECODER_ID);
    }
    return {std::move(name), static_cast<double>(sound->frames) / sound->rate,
            sound->samples == nullptr};
}

void Clips::report(const Clip& clip, const Error& error) {
    if (std::ranges::find(reported_, &clip) == reported_.end()) {
        reported_.push_back(&clip);
        const std::string cause = error.what();
        failures_.push_back(cause.starts_with(clip.name) ? cause : clip.name + ": " + cause);
    }
}

} // namespace orrery::audio
