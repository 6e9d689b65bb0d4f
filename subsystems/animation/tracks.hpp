// How phases and cross-fades move from tick to tick.
#pragma once

#include <orrery/components/animation_controls.hpp>

#include <cstdint>
#include <vector>

namespace orrery::animation {

/// One tick's way through a clip.
struct Passage {
    double from = 0;
    double to = 0;
    double step = 0;
    std::int32_t wraps = 0; ///< How often it went round the end; negative when backwards.
    bool loop = true;

    /// How often it passes a phase. One that it starts on counts; one that it stops on waits for
    /// the next passage, unless the clip ends there.
    [[nodiscard]] std::int32_t crossings(double mark) const;
};

Passage pass(double phase, double seconds, float duration, bool loop);

/// Where a clip begins: backwards, at its far end.
constexpr double first_phase(float speed, float skipped) {
    return speed < 0 ? 1.0 - skipped : skipped;
}

/// The phase `lag` ticks ago.
double phase_before(double phase, double step, float lag, bool loop);

PlaybackTrack first_track(const Animator& animator);

/// Puts the animator's clip first, and gives it one more tick's share of the weight. The others
/// keep their proportions, so that nothing jumps when a fade is interrupted.
void follow(std::vector<PlaybackTrack>& tracks, const Animator& animator, double seconds);

} // namespace orrery::animation
