#include "reverbs.hpp"

#include <algorithm>

namespace orrery::audio {

void Reverbs::follow(std::span<const Room> rooms) {
    rooms = rooms.first(std::min(rooms.size(), reverbs_.size()));
    live_ = rooms.size();
    for (Reverb& reverb : reverbs_) {
        if (reverb.room &&
            std::ranges::find(rooms, reverb.room->entity, &Room::entity) == rooms.end()) {
            alAuxiliaryEffectSloti(**reverb.slot, AL_EFFECTSLOT_EFFECT, AL_EFFECT_NULL);
            reverb.room.reset();
        }
    }
    const auto entity_of = [](const Reverb& reverb) {
        return reverb.room ? reverb.room->entity : Entity{};
    };
    for (const Room& room : rooms) {
        auto* own = std::ranges::find(reverbs_, room.entity, entity_of);
        tune(own != reverbs_.end() ? *own : *std::ranges::find(reverbs_, Entity{}, entity_of),
             room);
    }
}

void Reverbs::tune(Reverb& reverb, const Room& room) const {
    if (!reverb.slot) {
        reverb.slot = std::make_unique<AlSlot>();
    }
    const ReverbZone& zone = room.zone;
    const std::optional<Room> before = std::exchange(reverb.room, room);
    if (before && before->zone.decay == zone.decay && before->zone.damping == zone.damping &&
        before->zone.volume == zone.volume) {
        return;
    }
    alEffecti(*effect_, AL_EFFECT_TYPE, AL_EFFECT_REVERB);
    alEffectf(*effect_, AL_REVERB_DECAY_TIME,
              std::clamp(zone.decay, AL_REVERB_MIN_DECAY_TIME, AL_REVERB_MAX_DECAY_TIME));
    alEffectf(*effect_, AL_REVERB_DECAY_HFRATIO,
              std::clamp(1 - zone.damping, AL_REVERB_MIN_DECAY_HFRATIO, 1.0F));
    alEffectf(*effect_, AL_REVERB_GAIN, std::clamp(zone.volume, 0.0F, 1.0F));
    alAuxiliaryEffectSloti(**reverb.slot, AL_EFFECTSLOT_EFFECT, effect_.value());
}

Send Reverbs::send_for(const Heard& heard) const {
    if (!heard.placed || live_ == 0) {
        return {};
    }
    for (const Vec3 point : {heard.place.offset, Vec3{}}) {
        const auto weight = [&](const Reverb& reverb) {
            return reverb.room ? reverb.room->weight_at(point) : 0;
        };
        const Reverb& best = *std::ranges::max_element(reverbs_, {}, weight);
        if (best.room && weight(best) > 0) {
            // A tail fills its zone, so only the way outside the zone weakens it.
            const float distance =
                best.room->distance_to({}) + best.room->distance_to(heard.place.offset);
            return {best.slot->value(),
                    weight(best) *
                        std::clamp(distance_gain(heard.cue->sound, distance), 0.0F, 1.0F)};
        }
    }
    return {};
}

} // namespace orrery::audio
