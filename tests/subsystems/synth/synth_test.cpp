#include "support/saved_text.hpp"
#include "support/signal.hpp"
#include "support/test_engine.hpp"

#include <orrery/abi/sound.h>

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

using testing::HasSubstr;

Signal made(const std::string& parameters) {
    const Engine engine(options_for("plugins = ['synth']"));
    const auto& sound = *static_cast<const orr_sound*>(
        engine.kernel().resources.acquire("recipe:synth?" + parameters, ORR_SOUND_ID).data);
    return {{sound.samples, sound.samples + sound.frames}};
}

TEST(Synth, GivesEachWaveTheHarmonicsOfItsFourierSeries) {
    constexpr double pi = std::numbers::pi;
    for (const auto& [wave, first, second, third] :
         {std::tuple{"sine", 1.0, 0.0, 0.0},
          {"square", 4 / pi, 0.0, 4 / (3 * pi)},
          {"saw", 2 / pi, 1 / pi, 2 / (3 * pi)},
          {"triangle", 8 / (pi * pi), 0.0, 8 / (9 * pi * pi)}}) {
        const Signal signal = made(std::string("volume=1&frequency=200&seconds=0.1&wave=") + wave);
        EXPECT_NEAR(signal.amplitude_at(200), first, 1e-3) << wave;
        EXPECT_NEAR(signal.amplitude_at(400), second, 1e-3) << wave;
        EXPECT_NEAR(signal.amplitude_at(600), third, 1e-3) << wave;
    }
}

TEST(Synth, KeepsAHighSawFromAliasing) {
    // The ninth harmonic of 5,000 Hz folds back to 3,000 Hz, where a plain saw has a ninth.
    const Signal saw = made("wave=saw&frequency=5000&seconds=0.1");
    EXPECT_LT(saw.amplitude_at(3000) / saw.amplitude_at(5000), 0.002);
}

TEST(Synth, ShapesASoundByItsEnvelope) {
    const Signal signal =
        made("frequency=4000&volume=1&seconds=2&attack=0.2&decay=0.6&sustain=0.25&release=0.4");
    const auto level_at = [&](double time) {
        return signal.between(time - 0.001, time + 0.001).rms() * std::numbers::sqrt2;
    };
    EXPECT_NEAR(level_at(0.1), 0.5, 0.005);
    EXPECT_NEAR(level_at(0.4), 0.25 + 0.75 * 0.1, 0.005);
    EXPECT_NEAR(level_at(1.4), 0.25, 0.005);
    EXPECT_NEAR(level_at(1.8), 0.125, 0.005);
    EXPECT_EQ(made("attack=0.1&decay=0.4").samples.size(), 24000);
}

TEST(Synth, SlidesAndWavers) {
    EXPECT_NEAR(made("frequency=500&slide=2000").between(0.49, 0.51).frequency(), 1000, 1);
    EXPECT_NEAR(made("frequency=1000&vibrato=0.2&vibrato_rate=1").between(0.24, 0.26).frequency(),
                1200, 1);
}

TEST(Synth, FiltersAtItsCorners) {
    EXPECT_NEAR(made("volume=1&frequency=300&low_pass=300").amplitude_at(300), std::sqrt(0.5),
                0.02);
    EXPECT_NEAR(made("volume=1&frequency=300&high_pass=300").amplitude_at(300), std::sqrt(0.5),
                0.02);
}

TEST(Synth, DrawsNoiseFromItsSeed) {
    EXPECT_NEAR(made("wave=noise&volume=1").rms(), 1 / std::numbers::sqrt3, 0.01);
    EXPECT_EQ(made("wave=noise&seed=4").samples, made("seed=4&wave=noise").samples);
    EXPECT_NE(made("wave=noise&seed=4").samples, made("wave=noise&seed=5").samples);
}

TEST(Synth, AddsALayerForEachWave) {
    const Signal chord =
        made("wave=sine&frequency=300&wave=sine&frequency=500&delay=0.5&volume=0.2");
    EXPECT_NEAR(chord.between(0, 0.5).amplitude_at(500), 0, 1e-3);
    EXPECT_NEAR(chord.between(0.5, 1).amplitude_at(300), 0.5, 1e-3);
    EXPECT_NEAR(chord.between(0.5, 1).amplitude_at(500), 0.2, 1e-3);
    EXPECT_EQ(chord.samples.size(), 72000);
}

TEST(Synth, NamesTheMistakeInARecipe) {
    for (const auto& [parameters, cause] :
         {std::pair{"pitch=3", "no parameter \"pitch\"; it takes seed, wave, volume"},
          {"wave=sin", "wave must be one of sine, square, saw, triangle, noise, not \"sin\""},
          {"frequency=1,5", "frequency must be a number from 1 to 20000, not \"1,5\""},
          {"seconds=nan", "seconds must be a number"},
          {"decay", "decay must be a number"},
          {"volume=1&volume=2", "volume twice"}}) {
        const std::string recipe = parameters;
        EXPECT_THAT(error_of([&] { made(recipe); }), HasSubstr(cause));
    }
    EXPECT_THAT(error_of([] { made(repeated("wave=saw&", 65)); }), HasSubstr("than 64 layers"));
}

} // namespace
} // namespace orrery::test
