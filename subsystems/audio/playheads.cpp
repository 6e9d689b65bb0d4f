#include "playheads.hpp"

#include <algorithm>

namespace orrery::audio {
namespace {

constexpr std::size_t most_marks = 1U << 18U;

} // namespace

void Playheads::observe(const Tick& tick) {
    tick_ = tick.number;
    dt_ = tick.dt;
    first_tick_ = std::min(first_tick_, tick_);

    // A mark ahead may be from a future that will not come again, and its row need not change.
    if (tick_ <= last_marked_tick_) {
        look_at({0, ORR_MAX_ROWS});
    } else {
        sounds_.changed_since(cursor_, [this](orr_run slots) { look_at(slots); });
    }
    cursor_ = sounds_.world().change_cursor();
    if (mark_count_ > most_marks + slots_.size()) {
        forget_oldest();
    }
}

void Playheads::forget() {
    *this = Playheads(sounds_.world(), *clips_);
}

void Playheads::look_at(orr_run slots) {
    sounds_.each([this](std::uint32_t slot, const Sound& /*sound*/) { slots_[slot]; }, slots);
    for (auto found = slots_.lower_bound(slots.first);
         found != slots_.end() && found->first - slots.first < slots.count; ++found) {
        look_at(found->first, found->second);
    }
}

void Playheads::look_at(std::uint32_t slot, Marks& marks) {
    const Sound* sound = sounds_.at(slot);
    const Mark* before = current(marks);
    const Mark now = sound != nullptr ? mark_for(sounds_.world().entity_at(slot), *sound, before)
                                      : Mark{.tick = tick_};
    const Mark& known = before != nullptr ? *before : Mark{};
    if (now.key == known.key && now.pitch == known.pitch && now.start_tick == known.start_tick) {
        return;
    }
    mark_count_ -= marks.size();
    marks.erase(std::ranges::lower_bound(marks, tick_, {}, &Mark::tick), marks.end());
    marks.push_back(now);
    mark_count_ += marks.size();
    last_marked_tick_ = std::max(last_marked_tick_, tick_);
}

Playheads::Mark Playheads::mark_for(Entity entity, const Sound& sound, const Mark* before) const {
    Mark mark{.tick = tick_,
              .key = {.entity = entity, .tick = sound.start_tick, .file = sound.file.name.blob},
              .start_tick = sound.start_tick,
              .pitch = usable_pitch(sound.pitch),
              .clip = clips_->find(sound.file)};
    const bool goes_on = before != nullptr && before->key.entity == entity &&
                         before->key.file == mark.key.file &&
                         before->start_tick == sound.start_tick;
    if (goes_on) {
        mark.key.tick = before->key.tick;
    } else if (sound.start_tick == 0 && (before != nullptr || tick_ > first_tick_)) {
        mark.key.tick = tick_;
    }
    const double ticks = static_cast<double>(tick_) - static_cast<double>(mark.key.tick);
    mark.seconds = goes_on && ticks > 0 ? seconds_now(*before) : ticks * dt_ * mark.pitch;
    return mark;
}

const Playheads::Mark* Playheads::current(const Marks& marks) const {
    const auto next = std::ranges::upper_bound(marks, tick_, {}, &Mark::tick);
    return next != marks.begin() ? &*std::prev(next) : nullptr;
}

double Playheads::seconds_now(const Mark& mark) const {
    return mark.seconds + static_cast<double>(tick_ - mark.tick) * dt_ * mark.pitch;
}

void Playheads::list(std::vector<Cue>& cues) const {
    for (const auto& [slot, marks] : slots_) {
        const Mark* mark = current(marks);
        if (mark == nullptr || mark->clip == nullptr || mark->key.tick > tick_) {
            continue;
        }
        if (const Sound* sound = sounds_.at(slot)) {
            cues.push_back({mark->key, mark->clip, *sound, {}, std::max(seconds_now(*mark), 0.0)});
        }
    }
}

void Playheads::forget_oldest() {
    first_tick_ += (tick_ - first_tick_ + 1) / 2;
    mark_count_ = 0;
    for (auto& [slot, marks] : slots_) {
        const auto next = std::ranges::upper_bound(marks, first_tick_, {}, &Mark::tick);
        marks.erase(marks.begin(), next == marks.begin() ? next : std::prev(next));
        mark_count_ += marks.size();
    }
}

} // namespace orrery::audio
