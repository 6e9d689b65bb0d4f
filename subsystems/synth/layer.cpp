#include "layer.hpp"

#include <orrery/math.hpp>
#include <orrery/random.hpp>
#include <orrery/recipe.hpp>

#include <algorithm>
#include <cmath>

namespace orrery::synth {
namespace {

constexpr double turn = 2 * ORR_PI;
constexpr double highest = 20000;
constexpr double longest = 60;

std::size_t frames_in(double seconds) {
    return static_cast<std::size_t>(std::llround(seconds * rate));
}

/// Rounds off a jump of 2 at phase 0, which would otherwise alias. This is the polynomial
/// band-limited step of Välimäki and Huovilainen.
double step_residual(double phase, double stride) {
    const double after = 1 - phase / stride;
    const double before = 1 - (1 - phase) / stride;
    if (after > 0) {
        return -after * after;
    }
    return before > 0 ? before * before : 0;
}

double wrapped(double phase) {
    return phase - std::floor(phase);
}

/// `phase` is in turns, and moves by `stride` a frame.
double oscillate(Wave wave, double phase, double stride, Random& random) {
    switch (wave) {
    case Wave::sine:
        return orrery::sin(turn * phase);
    case Wave::square:
        return (phase < 0.5 ? 1 : -1) + step_residual(phase, stride) -
               step_residual(wrapped(phase + 0.5), stride);
    case Wave::saw:
        return 2 * phase - 1 - step_residual(phase, stride);
    case Wave::triangle:
        return 1 - 4 * std::abs(wrapped(phase + 0.25) - 0.5);
    case Wave::noise:
        break;
    }
    return random.between(-1, 1);
}

/// A filter of one pole, which passes what lies below its corner.
class LowPass {
public:
    explicit LowPass(double corner) : share_(1 - orrery::exp(-turn * corner / rate)) {}

    double operator()(double sample) { return held_ += share_ * (sample - held_); }

private:
    double share_;
    double held_ = 0;
};

double envelope(const Layer& layer, double time) {
    const double rising = time < layer.attack ? time / layer.attack : 1;
    const double left = layer.seconds - time;
    const double ending = left < layer.release ? std::max(left, 0.0) / layer.release : 1;
    const double decayed = layer.decay > 0 && time > layer.attack
                               ? orrery::pow(0.001, (time - layer.attack) / layer.decay)
                               : 1;
    return rising * ending * (layer.sustain + (1 - layer.sustain) * decayed);
}

double frequency_at(const Layer& layer, double time) {
    const double slid =
        layer.slide == layer.frequency
            ? layer.frequency
            : layer.frequency * orrery::pow(layer.slide / layer.frequency, time / layer.seconds);
    return layer.vibrato > 0
               ? slid * (1 + layer.vibrato * orrery::sin(turn * layer.vibrato_rate * time))
               : slid;
}

} // namespace

Layer::Layer(std::string_view parameters) {
    const RecipeParameters given(parameters, {"wave", "volume", "delay", "seconds", "frequency",
                                              "slide", "vibrato", "vibrato_rate", "attack", "decay",
                                              "sustain", "release", "low_pass", "high_pass"});
    wave = static_cast<Wave>(given.choice("wave", {"sine", "square", "saw", "triangle", "noise"}));
    volume = given.number("volume", 0.5, 0.0, 16.0);
    delay = given.number("delay", 0.0, 0.0, longest);
    frequency = given.number("frequency", 440.0, 1.0, highest);
    slide = given.number("slide", frequency, 1.0, highest);
    vibrato = given.number("vibrato", 0.0, 0.0, 0.9);
    vibrato_rate = given.number("vibrato_rate", 5.0, 0.0, highest);
    attack = given.number("attack", 0.0, 0.0, longest);
    decay = given.number("decay", 0.0, 0.0, longest);
    sustain = given.number("sustain", 0.0, 0.0, 1.0);
    release = given.number("release", 0.0, 0.0, longest);
    seconds = given.number("seconds", decay > 0 ? std::clamp(attack + decay, 0.001, longest) : 1,
                           0.001, longest);
    low_pass = given.number("low_pass", 0.0, 0.0, highest);
    high_pass = given.number("high_pass", 0.0, 0.0, highest);
}

std::size_t Layer::end_frame() const {
    return frames_in(delay) + frames_in(seconds);
}

void Layer::add_to(std::span<float> samples, std::uint64_t seed, std::uint64_t key) const {
    Random random(seed, "synth", 0, key);
    LowPass lows(low_pass);
    LowPass rumble(high_pass);
    double phase = 0;
    const std::size_t first = frames_in(delay);
    for (std::size_t frame = first; frame < end_frame(); ++frame) {
        const double time = static_cast<double>(frame - first) / rate;
        const double stride = frequency_at(*this, time) / rate;
        double sample = oscillate(wave, phase, stride, random);
        sample = low_pass > 0 ? lows(sample) : sample;
        sample -= rumble(sample);
        samples[frame] += static_cast<float>(sample * volume * envelope(*this, time));
        phase = wrapped(phase + stride);
    }
}

} // namespace orrery::synth
