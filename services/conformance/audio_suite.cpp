#include "expect.hpp"
#include "suites.hpp"

#include <orrery/audio.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace orrery::conformance {
namespace {

constexpr std::size_t frames_a_tick = ORR_MIX_RATE / 120;
constexpr std::size_t ticks_heard = 24;

/// A tone of 1,000 Hz. The listener is at the origin.
std::string tone_at(std::string_view position, std::string_view more = "") {
    return fmt::format(R"(
        [[entity]]
        transform.position = [{}]
        sound = {{ file = "recipe:synth?frequency=1000", loop = true{} }}
    )",
                       position, more);
}

/// A fifth of a second in stereo, after as long again for the mix to settle.
std::vector<float> hear(const OptionsFor& options_for, const std::string& scene, float speed = 1) {
    Engine engine(options_for(scene));
    const Audio audio(*engine.find<orr_audio>());
    audio.set_speed(speed);
    audio.mix(Speakers::stereo, {});
    std::vector<float> samples(2 * frames_a_tick * ticks_heard);
    for (std::size_t tick = 0; tick < 2 * ticks_heard; ++tick) {
        engine.step();
        audio.mix(Speakers::stereo,
                  std::span(samples).subspan(2 * frames_a_tick * (tick % ticks_heard),
                                             2 * frames_a_tick));
    }
    return samples;
}

double level(const std::vector<float>& samples, std::size_t channel = 0) {
    double squares = 0;
    for (std::size_t i = channel; i < samples.size(); i += 2) {
        squares += double{samples[i]} * samples[i];
    }
    return std::sqrt(2 * squares / static_cast<double>(samples.size()));
}

double frequency(const std::vector<float>& samples) {
    double rises = 0;
    for (std::size_t i = 2; i < samples.size(); i += 2) {
        rises += samples[i - 2] < 0 && samples[i] >= 0 ? 1 : 0;
    }
    return rises * ORR_MIX_RATE / (frames_a_tick * ticks_heard);
}

void pitch(const OptionsFor& options_for) {
    expect_near(frequency(hear(options_for, tone_at("0, 0, -1"))), 1000, 10, "the frequency");
    expect_near(frequency(hear(options_for, tone_at("0, 0, -1", ", pitch = 1.5"))), 1500, 10,
                "the frequency at a pitch of 1.5");
}

void loudness(const OptionsFor& options_for) {
    const double near = level(hear(options_for, tone_at("0, 0, -2")));
    expect_between(near, 0.01, 1, "the level at 2 m");
    expect_near(level(hear(options_for, tone_at("0, 0, -4"))) / near, 0.5, 0.03,
                "the level's share at twice the distance");
    expect_near(level(hear(options_for, tone_at("0, 0, -2", ", volume = 0.25"))) / near, 0.25, 0.02,
                "the level's share at a volume of 0.25");
}

void direction(const OptionsFor& options_for) {
    const std::vector<float> samples = hear(options_for, tone_at("2, 0, 0"));
    expect(level(samples, 1) > 2 * level(samples, 0),
           "a sound at +X is over twice as loud on the right");
}

void silence(const OptionsFor& options_for) {
    expect_near(level(hear(options_for, "")), 0, 1e-4, "the level of an empty world");
    expect_near(level(hear(options_for, tone_at("0, 0, -1"), 0)), 0, 1e-4, "the level at speed 0");
}

void mixes_repeat(const OptionsFor& options_for) {
    const std::string din =
        tone_at("0, 0, -1", ", volume = 16") + tone_at("1, 0, 0", ", volume = 16");
    const std::vector<float> samples = hear(options_for, din);
    expect(samples == hear(options_for, din), "a second mix has the same samples");
    expect_between(std::ranges::max(samples), 0.1, 1, "the highest sample");
    expect_between(std::ranges::min(samples), -1, -0.1, "the lowest sample");
}

constexpr std::array audio_cases{
    Case{"a tone is heard at its frequency, times its pitch", pitch},
    Case{"the level follows the volume, and falls with distance", loudness},
    Case{"a sound is heard from its side", direction},
    Case{"an empty or a paused world is silent", silence},
    Case{"one world gives one mix, within full scale", mixes_repeat}};

} // namespace

Suite audio_suite() {
    return {ORR_AUDIO_ID, audio_cases};
}

} // namespace orrery::conformance
