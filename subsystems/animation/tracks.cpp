#include "tracks.hpp"

#include "tables.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace orrery::animation {
namespace {

/// It bounds a tick's events and root motion at any speed.
constexpr double most_cycles_a_tick = 16;

/// Fades that are interrupted again and again never end, so a track this light is let go.
constexpr float negligible_weight = 1e-4F;

void put_first(std::vector<PlaybackTrack>& tracks, const Animator& animator) {
    const auto still_looping = std::ranges::find_if(tracks, [&](const PlaybackTrack& track) {
        return track.motion == animator.clip && track.loop && track.weight > 0;
    });
    if (still_looping != tracks.end() && animator.loop && !animator.restart) {
        std::rotate(tracks.begin(), still_looping, still_looping + 1);
    } else {
        if (tracks.size() >= longest_list) {
            tracks.erase(std::ranges::min_element(tracks, {}, &PlaybackTrack::weight));
        }
        tracks.insert(tracks.begin(), first_track(animator))->weight = 0;
    }
}

void fade(std::vector<PlaybackTrack>& tracks, float gain) {
    float others = 0;
    for (PlaybackTrack& track : tracks) {
        track.weight_before = track.weight;
        others += &track != tracks.data() ? track.weight : 0;
    }

    const float keep = others > gain ? (others - gain) / others : 0;
    float left = 1;
    for (PlaybackTrack& track : std::span(tracks).subspan(1)) {
        track.weight = track.weight * keep > negligible_weight ? track.weight * keep : 0;
        left -= track.weight;
    }
    tracks.front().weight = std::max(left, 0.0F);
}

} // namespace

// Each count is a difference of the same comparison at both ends, so none is lost or made twice
// between two ticks, however the phases round.
std::int32_t Passage::crossings(double mark) const {
    mark = loop && mark == 1 ? 0 : mark;
    if (step > 0) {
        const bool reached = mark < to || (!loop && to == 1);
        return wraps + (reached ? 1 : 0) - (mark < from ? 1 : 0);
    }
    if (step < 0) {
        const bool reached = mark > to || (!loop && to == 0);
        return -wraps + (reached ? 1 : 0) - (mark > from ? 1 : 0);
    }
    return 0;
}

Passage pass(double phase, double seconds, float duration, bool loop) {
    const bool moves = std::abs(seconds) > 0 && phase >= 0 && phase <= 1;
    if (!moves || (loop && duration == 0)) {
        return {phase, phase, 0, 0, loop};
    }

    const double step =
        duration > 0 ? std::clamp(seconds / duration, -most_cycles_a_tick, most_cycles_a_tick)
                     : std::copysign(1.0, seconds);
    if (!loop) {
        const double to = std::clamp(phase + step, 0.0, 1.0);
        return {phase, to, to - phase, 0, loop};
    }
    const double wraps = std::floor(phase + step);
    return {phase, phase + step - wraps, step, static_cast<std::int32_t>(wraps), loop};
}

double phase_before(double phase, double step, float lag, bool loop) {
    const double before = phase - step * lag;
    return loop && (before < 0 || before > 1) ? before - std::floor(before) : before;
}

PlaybackTrack first_track(const Animator& animator) {
    return {.motion = animator.clip,
            .clip = animator.clip,
            .phase = first_phase(animator.speed, animator.start),
            .speed = animator.speed,
            .loop = animator.loop};
}

void follow(std::vector<PlaybackTrack>& tracks, const Animator& animator, double seconds) {
    if (tracks.empty()) {
        tracks.push_back(first_track(animator));
    } else if (tracks.front().motion != animator.clip || animator.restart) {
        put_first(tracks, animator);
    }
    tracks.front().speed = animator.speed;
    tracks.front().loop = animator.loop;

    // A track stays for the tick in which its weight reaches zero, as frames look back into it.
    tracks.erase(std::remove_if(tracks.begin() + 1, tracks.end(),
                                [](const PlaybackTrack& track) { return track.weight == 0; }),
                 tracks.end());
    fade(tracks, animator.fade > seconds ? static_cast<float>(seconds / animator.fade) : 1);
}

} // namespace orrery::animation
