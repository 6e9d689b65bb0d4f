// Measures sound from its samples.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <span>
#include <vector>

namespace orrery::test {

/// One channel at 48,000 Hz.
struct Signal {
    static constexpr double rate = 48000;

    std::vector<float> samples;

    static Signal channel_of(std::span<const float> frames, std::size_t channel,
                             std::size_t channels) {
        Signal signal;
        for (std::size_t index = channel; index < frames.size(); index += channels) {
            signal.samples.push_back(frames[index]);
        }
        return signal;
    }

    /// In seconds.
    [[nodiscard]] Signal between(double begin, double end) const {
        const auto at = [this](double seconds) {
            return samples.begin() +
                   std::min<std::ptrdiff_t>(std::lround(seconds * rate), std::ssize(samples));
        };
        return {{at(begin), at(end)}};
    }

    [[nodiscard]] Signal after(double seconds) const { return between(seconds, 1e6); }

    [[nodiscard]] double peak() const {
        double peak = 0;
        for (const double sample : samples) {
            peak = std::max(peak, std::abs(sample));
        }
        return peak;
    }

    [[nodiscard]] double rms() const {
        double squares = 0;
        for (const double sample : samples) {
            squares += sample * sample;
        }
        return std::sqrt(squares / static_cast<double>(samples.size()));
    }

    /// The amplitude of one frequency.
    [[nodiscard]] double amplitude_at(double frequency) const {
        std::complex<double> sum;
        for (std::size_t index = 0; index < samples.size(); ++index) {
            sum += std::polar<double>(1, 2 * std::numbers::pi * frequency *
                                             static_cast<double>(index) / rate) *
                   double{samples[index]};
        }
        return 2 * std::abs(sum) / static_cast<double>(samples.size());
    }

    /// Of a tone, from where it first and last rises through zero.
    [[nodiscard]] double frequency() const {
        std::vector<double> rises;
        for (std::size_t index = 1; index < samples.size(); ++index) {
            const double before = samples[index - 1];
            if (before < 0 && samples[index] >= 0) {
                rises.push_back(static_cast<double>(index) + before / (before - samples[index]));
            }
        }
        return rises.size() < 2
                   ? 0
                   : rate * static_cast<double>(rises.size() - 1) / (rises.back() - rises.front());
    }

    /// The seconds before it first passes `level`.
    [[nodiscard]] double onset(double level = 1e-3) const {
        const auto first =
            std::ranges::find_if(samples, [&](float sample) { return std::abs(sample) > level; });
        return static_cast<double>(first - samples.begin()) / rate;
    }
};

inline double decibels(double ratio) {
    return 20 * std::log10(ratio);
}

} // namespace orrery::test
