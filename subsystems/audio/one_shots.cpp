#include "one_shots.hpp"

#include <algorithm>

namespace orrery::audio {
namespace {

constexpr std::size_t most_cues = 1U << 16U;

/// An impact sounds from this far towards the body that moves, so that it is not inside a floor.
constexpr float lift = 0.05F;

void number_alike(std::vector<Cue>& cues) {
    std::ranges::stable_sort(cues, {}, &Cue::key);
    for (std::size_t index = 1; index < cues.size(); ++index) {
        CueKey key = cues[index].key;
        key.ordinal = cues[index - 1].key.ordinal;
        if (key == cues[index - 1].key) {
            cues[index].key.ordinal = key.ordinal + 1;
        }
    }
}

} // namespace

void OneShots::declare(Access& access) const {
    events_.declare(access);
    contacts_.declare(access);
    impact_sounds_.declare(access);
    bodies_.declare(access);
}

void OneShots::observe(const Tick& tick) {
    tick_ = tick.number;
    dt_ = tick.dt;

    // These load now, so that a bad file is reported at once and a first hit waits for no disk.
    impact_sounds_.changed_since(cursor_, [this](orr_run slots) {
        impact_sounds_.each(
            [this](std::uint32_t /*slot*/, const ImpactSound& sound) { clips_->find(sound.file); },
            slots);
    });
    cursor_ = impact_sounds_.world().change_cursor();

    std::vector<Cue> cues;
    add_events(cues);
    if (impact_sounds_.size() != 0) {
        contacts_.each([&](std::uint32_t /*row*/, const ContactEvent& contact) {
            if (contact.kind == ContactKind::hit) {
                add_impact(tick, contact, true, cues);
                add_impact(tick, contact, false, cues);
            }
        });
    }
    std::erase_if(cues, [](const Cue& cue) { return cue.clip == nullptr; });
    number_alike(cues);
    keep(std::move(cues));
}

void OneShots::forget() {
    *this = OneShots(events_.world(), *clips_);
}

void OneShots::add_events(std::vector<Cue>& cues) const {
    const World world = events_.world();
    events_.each([&](std::uint32_t /*row*/, const PlaySound& event) {
        cues.push_back({.key = {.entity = event.entity,
                                .tick = tick_,
                                .cause = CueKey::Cause::event,
                                .file = event.file.name.blob},
                        .clip = clips_->find(event.file),
                        .sound = {.volume = event.volume,
                                  .pitch = usable_pitch(event.pitch),
                                  .radius = event.radius,
                                  .rolloff = event.rolloff,
                                  .bus = event.bus,
                                  .spatial = event.spatial},
                        .position = world.alive(event.entity)
                                        ? world.world_transform(event.entity).position
                                        : event.position});
    });
}

void OneShots::add_impact(const Tick& tick, const ContactEvent& hit, bool of_a,
                          std::vector<Cue>& cues) const {
    const Entity own = of_a ? hit.a : hit.b;
    const Entity other = of_a ? hit.b : hit.a;
    const ImpactSound* sound = impact_sounds_.find(own);
    sound = sound != nullptr ? sound : impact_sounds_.find(of_a ? hit.body_a : hit.body_b);
    if (sound == nullptr) {
        return;
    }
    const float stray = tick.random("audio.impact", std::uint64_t{own.slot} << 32U | other.slot)
                            .between(-sound->pitch_spread, sound->pitch_spread);
    cues.push_back(
        {.key = {own, tick_, CueKey::Cause::impact, other, sound->file.name.blob},
         .clip = clips_->find(sound->file),
         .sound = {.volume = sound->volume * std::min(1.0F, hit.impulse / sound->full_impulse),
                   .pitch = usable_pitch(sound->pitch * (1 + stray)),
                   .radius = sound->radius,
                   .rolloff = sound->rolloff,
                   .bus = sound->bus},
         .position =
             hit.point + widen(hit.normal * (bodies_.find(hit.body_b) != nullptr ? lift : -lift))});
}

/// It is generous, because Doppler or a slow world can leave a voice behind the world's clock.
std::uint64_t OneShots::last_tick_of(const Cue& cue) const {
    const double seconds = 1.5 * cue.clip->seconds / cue.sound.pitch + 0.25;
    return cue.key.tick + static_cast<std::uint64_t>(std::min(seconds / dt_, 1e15));
}

void OneShots::keep(std::vector<Cue> cues) {
    if (const auto old = moments_.extract(tick_)) {
        cue_count_ -= old.mapped().cues.size();
    }
    if (cues.empty()) {
        return;
    }

    const auto next = moments_.upper_bound(tick_);
    std::uint64_t reach = next != moments_.begin() ? std::prev(next)->second.reach : 0;
    for (const Cue& cue : cues) {
        reach = std::max(reach, last_tick_of(cue));
    }
    cue_count_ += cues.size();
    moments_.emplace_hint(next, tick_, Moment{std::move(cues), reach});

    while (cue_count_ > most_cues && moments_.size() > 1) {
        const auto farthest =
            moments_.begin()->first < tick_ ? moments_.begin() : std::prev(moments_.end());
        cue_count_ -= farthest->second.cues.size();
        moments_.erase(farthest);
    }
}

void OneShots::list(std::vector<Cue>& cues) const {
    for (auto moment = std::make_reverse_iterator(moments_.upper_bound(tick_));
         moment != moments_.rend() && moment->second.reach >= tick_; ++moment) {
        for (const Cue& cue : moment->second.cues) {
            if (last_tick_of(cue) >= tick_) {
                cues.push_back(cue);
                cues.back().seconds =
                    static_cast<double>(tick_ - cue.key.tick) * dt_ * cue.sound.pitch;
            }
        }
    }
}

} // namespace orrery::audio
