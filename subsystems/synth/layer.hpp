// One oscillator of a synthesised sound, with its filter and envelope.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace orrery::synth {

inline constexpr std::uint32_t rate = 48000;

enum class Wave : std::uint8_t { sine, square, saw, triangle, noise };

/// docs/guides/audio.md says what each parameter does.
struct Layer {
    /// Throws for a parameter that is unknown or out of range.
    explicit Layer(std::string_view parameters);

    [[nodiscard]] std::size_t end_frame() const;

    /// `samples` reaches to `end_frame` at least. `key` keeps the noise of two layers apart.
    void add_to(std::span<float> samples, std::uint64_t seed, std::uint64_t key) const;

    Wave wave;
    double volume;
    double delay;
    double seconds;
    double frequency;
    double slide;
    double vibrato;
    double vibrato_rate;
    double attack;
    double decay;
    double sustain;
    double release;
    double low_pass;
    double high_pass;
};

} // namespace orrery::synth
