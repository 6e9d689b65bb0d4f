#include "playheads.hpp"

#include <algorithm>
#include <cmath>

namespace orrery::audio {
namespace {

constexpr std::size_t most_marks = 1U << 18U;

} // namespace

void Playheads::observe(const Tick& tick) {
    tick_ = tick.number;
    dt_ = tick.dt;
    jumped_ = tick.arrival == ORR_ARRIVAL_JUMP;
    first_tick_ = std::min(first_tick_, tick_);

    // A mark ahead may be from a future that will not come again, and its row need not change.
    if (jumped_ || tick_ <= last_marked_tick_ + 1) {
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
        look_at(setting_of(found->first), found->second);
    }
}

Playheads::Setting Playheads::setting_of(std::uint32_t slot) const {
    const Sound* sound = sounds_.at(slot);
    if (sound == nullptr) {
        return {};
    }
    return {sounds_.world().entity_at(slot), sound->file, sound->start_tick,
            usable_pitch(sound->pitch), sound->loop};
}

bool Playheads::is_due(const Mark& mark) const {
    return mark.tick < tick_ || (mark.tick == tick_ && !mark.by_edit);
}

void Playheads::look_at(const Setting& now, Track& track) {
    std::vector<Mark>& marks = track.marks;
    const auto due = static_cast<std::size_t>(
        std::ranges::partition_point(marks, [this](const Mark& mark) { return is_due(mark); }) -
        marks.begin());
    track.passed = jumped_ ? due : track.passed;
    const bool is_unchanged = now == (track.passed != 0 ? track.current()->setting : Setting{});
    if (is_unchanged && track.passed >= due) {
        return;
    }

    // What happened here once may be happening again.
    for (std::size_t index = track.passed;
         !is_unchanged && index < marks.size() && marks[index].tick <= tick_; ++index) {
        if (marks[index].setting == now && index + 1 >= due) {
            track.passed = index + 1;
            return;
        }
    }

    mark_count_ -= marks.size();
    marks.resize(track.passed);
    if (!is_unchanged) {
        marks.push_back(mark_for(now, track.current()));
        last_marked_tick_ = std::max(last_marked_tick_, tick_);
    }
    track.passed = marks.size();
    mark_count_ += marks.size();
}

Playheads::Mark Playheads::mark_for(const Setting& now, const Mark* before) const {
    Mark mark{tick_, jumped_, now, now.start_tick, clips_->find(now.file)};
    const bool goes_on = before != nullptr && before->setting.entity == now.entity &&
                         before->setting.file == now.file &&
                         before->setting.start_tick == now.start_tick;
    if (goes_on) {
        mark.began = before->began;
    } else if (now.start_tick == 0 && (before != nullptr || tick_ > first_tick_)) {
        mark.began = tick_;
    }
    const double ticks = static_cast<double>(tick_) - static_cast<double>(mark.began);
    mark.seconds = goes_on && ticks > 0 ? seconds_now(*before) : ticks * dt_ * now.pitch;
    if (goes_on && before->setting.loop && mark.clip != nullptr && mark.seconds > 0) {
        mark.seconds = std::fmod(mark.seconds, mark.clip->seconds);
    }
    return mark;
}

double Playheads::seconds_now(const Mark& mark) const {
    return mark.seconds + static_cast<double>(tick_ - mark.tick) * dt_ * mark.setting.pitch;
}

void Playheads::list(std::vector<Cue>& cues) const {
    for (const auto& [slot, track] : slots_) {
        const Mark* mark = track.current();
        if (mark == nullptr || mark->clip == nullptr || mark->began > tick_) {
            continue;
        }
        if (const Sound* sound = sounds_.at(slot)) {
            const CueKey key{.entity = mark->setting.entity,
                             .tick = mark->began,
                             .file = mark->setting.file.name.blob};
            cues.push_back({key, mark->clip, *sound, {}, std::max(seconds_now(*mark), 0.0)});
        }
    }
}

void Playheads::forget_oldest() {
    first_tick_ += (tick_ - first_tick_ + 1) / 2;
    mark_count_ = 0;
    for (auto& [slot, track] : slots_) {
        const auto old = static_cast<std::size_t>(
            std::ranges::upper_bound(track.marks, first_tick_, {}, &Mark::tick) -
            track.marks.begin());
        const std::size_t dropped = std::max<std::size_t>(std::min(old, track.passed), 1) - 1;
        track.marks.erase(track.marks.begin(),
                          track.marks.begin() + static_cast<std::ptrdiff_t>(dropped));
        track.passed -= dropped;
        mark_count_ += track.marks.size();
    }
}

} // namespace orrery::audio
