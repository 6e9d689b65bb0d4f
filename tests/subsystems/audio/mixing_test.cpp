// What starts a sound, and how many become one signal.
#include "booth.hpp"

#include "support/files.hpp"
#include "support/sound_files.hpp"

#include <orrery/components/audio.hpp>
#include <orrery/components/physics.hpp>

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace orrery::test {
namespace {

using testing::HasSubstr;

std::string drop(double height, double full_impulse = 100) {
    return fmt::format(R"(
        [[entity]]
        transform.position = [0, -0.5, 0]
        collider = {{ shape = "box", half_extents = [5, 0.5, 5] }}
        [[entity]]
        transform.position = [0, 1, 2]
        listener = {{}}
        [[entity]]
        transform.position = [0, {}, 0]
        body.mass = 2
        collider.radius = 0.5
        impact_sound = {{ file = "{}&seconds=0.1", full_impulse = {}, radius = 10 }})",
                       height + 0.5, tone, full_impulse);
}

TEST(Impact, StartsWithinOneTickOfItsContact) {
    for (const double height : {0.3, 1.0, 2.2}) {
        const double landing = std::sqrt(2 * height / 9.81);
        Booth booth(drop(height));
        EXPECT_NEAR(booth.hear(100).onset(), landing, 1.0 / 120) << height;
        EXPECT_EQ(booth.audio.counts().started, 1);
    }
}

TEST(Impact, IsAsLoudAsItsImpulseUpToTheFullOne) {
    const double full = Booth(drop(1, 1)).hear(100).peak();
    EXPECT_NEAR(Booth(drop(2, 1)).hear(100).peak(), full, 1e-3);
    for (const double height : {0.5, 2.0}) {
        const double impulse = 2 * std::sqrt(2 * 9.81 * height);
        EXPECT_NEAR(decibels(Booth(drop(height)).hear(100).peak() / full), decibels(impulse / 100),
                    1)
            << height;
    }
}

TEST(Impact, IsMuffledByTheFloorThatItHitsOnlyFromBelow) {
    const auto heard_from = [](const std::string& position) {
        Booth booth(drop(1));
        set(booth.engine, "1v1/transform.position=" + position);
        return booth.hear(100).peak();
    };
    const double from_above = heard_from("[0, 9, 0]");
    EXPECT_NEAR(decibels(heard_from("[9, 0.01, 0]") / from_above), 0, 0.1);
    EXPECT_LT(decibels(heard_from("[0, -9, 0]") / from_above), -4);
}

TEST(PlaySound, PlaysEachEventFromItsPlaceOrItsEntity) {
    const InlineModule bells("bells", [](orrery::Setup& setup) {
        setup.system(
            "ring", Phase::logic, [](const Tick& tick, World world, Write<PlaySound> sounds) {
                const ResourceName file{world.store(tone + "&seconds=0.3&volume=0.2")};
                for (int count = 0; count < (tick.number == 12 ? 1 : 2) && tick.number % 60 == 12;
                     ++count) {
                    sounds.emit({.file = file,
                                 .entity = tick.number > 120 ? world.find("car") : Entity{},
                                 .position = {-1, 0, 0}});
                }
            });
    });
    Booth booth(bells.in(options_for("[[entity]]\nname = 'car'\ntransform.position = [1, 0, 0]")),
                Speakers::stereo);
    const std::vector one = booth.channels(60);
    const std::vector two = booth.channels(60);
    const std::vector carried = booth.channels(60);
    EXPECT_NEAR(one[0].onset(), 0.1, 0.002);
    EXPECT_GT(one[0].rms(), 4 * one[1].rms());
    EXPECT_NEAR(two[0].rms() / one[0].rms(), 2, 0.01);
    EXPECT_NEAR(carried[1].rms(), two[0].rms(), 1e-3);
    EXPECT_EQ(booth.audio.counts().started, 5);
}

TEST(Sound, StartsWithItsEntityEndsWithItsFileAndStopsWithItsEntity) {
    Booth booth("");
    booth.hear(120);
    booth.engine.submit(SpawnEntity{{{{"sound.file", tone + "&seconds=0.25"}}}});
    const Signal once = booth.hear(60);
    EXPECT_LT(once.onset(), 1.5 / 120);
    EXPECT_GT(once.between(0.2, 0.25).rms(), 0.1);
    EXPECT_EQ(once.after(0.27).peak(), 0);

    set(booth.engine, "0v1/sound.start_tick=192");
    EXPECT_NEAR(booth.hear(24).onset(), 0.1, 0.002);
    booth.engine.submit(DespawnEntity{"0v1"});
    EXPECT_EQ(booth.hear(12).after(0.03).peak(), 0);
}

TEST(Sound, ThatStopsFadesWithNoClick) {
    Booth booth("[[entity]]\nsound = { file = 'recipe:synth?frequency=30', loop = true }");
    booth.hear(12);
    booth.engine.submit(DespawnEntity{"0v1"});
    const Signal heard = booth.hear(12);
    ASSERT_GT(heard.peak(), 0.1);
    for (std::size_t index = 1; index < heard.samples.size(); ++index) {
        ASSERT_NEAR(heard.samples[index], heard.samples[index - 1], 0.02) << index;
    }
    EXPECT_EQ(heard.after(0.05).peak(), 0);
}

TEST(Buses, MultiplyTheVolumesOfTheSoundTheSceneAndThePlayer) {
    const std::string music = tone_at("[0, 0, -1]", "sound.bus = 'music'\nname = 'band'");
    const double plain = Booth(music).steady().rms();
    EXPECT_EQ(Booth("settings.audio.volume.effects = 0" + music).steady().rms(), plain);

    Booth booth("settings.audio.volume = { master = 0.5, music = 0.6 }" + music);
    EXPECT_NEAR(booth.steady().rms() / plain, 0.3, 1e-3);
    const std::uint64_t hash = booth.engine.hash();
    set(booth.engine, "local_audio.volume.music=0.5");
    EXPECT_EQ(booth.engine.hash(), hash);
    set(booth.engine, "band/sound.volume=4");
    EXPECT_NEAR(booth.steady().rms() / plain, 0.6, 1e-3);
}

TEST(Limiter, Keeps256LoudVoicesFromClipping) {
    std::string scene = "settings.audio.voices = 256";
    for (int index = 0; index < 256; ++index) {
        scene += tone_at("[0, 0, -1]", "sound.volume = 2\nsound.start_tick = 6");
    }
    Booth booth(scene, Speakers::stereo);
    const Signal heard = booth.hear(60);
    EXPECT_EQ(booth.audio.counts().playing, 256);
    EXPECT_LT(heard.peak(), 0.99);
    EXPECT_GT(heard.after(0.3).peak(), 0.7);

    // A clipped sine would have a third harmonic.
    const Signal settled = heard.after(0.3);
    EXPECT_LT(settled.amplitude_at(3000) / settled.amplitude_at(1000), 0.005);
}

TEST(VoiceLimit, DropsTheLeastAudibleFirstAndTakesThemBack) {
    const auto source = [](int frequency, const std::string& more) {
        return fmt::format("\n[[entity]]\nname = 'at_{0}'\nsound.loop = true\n"
                           "sound.file = 'recipe:synth?volume=0.2&frequency={0}'\n{1}",
                           frequency, more);
    };
    Booth booth("settings.audio.voices = 2" +
                source(300, "transform.position = [0, 0, -1]\nsound.volume = 0.1") +
                source(500, "transform.position = [0, 0, -2]") +
                source(700, "transform.position = [0, 0, -30]") +
                source(900, "transform.position = [0, 0, -1]\nsound.cone = { inner_angle = 1, "
                            "outer_angle = 2, outer_volume = 0.01 }") +
                source(1100, "transform.position = [0, 0, -4]"));
    const auto audible = [&] {
        const Signal heard = booth.steady();
        std::vector<int> found{300, 500, 700, 900, 1100};
        std::erase_if(found, [&](int frequency) { return heard.amplitude_at(frequency) < 1e-4; });
        return found;
    };
    EXPECT_THAT(audible(), testing::ElementsAre(500, 1100));
    EXPECT_EQ(booth.audio.counts().dropped, 3);
    booth.engine.submit(DespawnEntity{"at_500"});
    EXPECT_THAT(audible(), testing::ElementsAre(300, 1100));
}

EngineOptions playing(const TemporaryFolder& folder, const std::string& fields) {
    return {.scene =
                parse_scene("[[entity]]\nsound = { " + fields + " }", "test.toml", folder.path()),
            .threads = 1};
}

TEST(Channels, OfAFileWithNoPlaceReachTheirOwnSpeakers) {
    const TemporaryFolder folder;
    for (const auto& [channels, speakers, places] :
         {std::tuple{2, Speakers::stereo, std::vector{0, 1}},
          {2, Speakers::headphones, {0, 1}},
          {5, Speakers::five_one, {0, 1, 2, 4, 5}}}) {
        SoundFile file{channels, 44100,
                       std::vector<float>(44100 * static_cast<std::size_t>(channels))};
        for (std::size_t index = 0; index < file.samples.size(); ++index) {
            const auto [frame, channel] = std::div(static_cast<int>(index), channels);
            file.samples[index] =
                0.2F * std::sin(2 * pi * 300 * static_cast<float>((channel + 1) * frame) / 44100);
        }
        file.write(folder / "song.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_24);
        const std::vector heard =
            Booth(playing(folder, "file = 'song.wav'"), speakers).channels(24);
        for (int channel = 0; channel < channels; ++channel) {
            const auto strength = [&](const Signal& signal) {
                return signal.after(0.1).amplitude_at(300.0 * (channel + 1));
            };
            EXPECT_EQ(std::ranges::max_element(heard, {}, strength) - heard.begin(),
                      places.at(channel))
                << channel << " of " << channels;
        }
    }
}

TEST(Stream, PlaysALongFileWithNoGapAndLoopsIt) {
    const TemporaryFolder folder;
    const SoundFile chirp = SoundFile::chirp(22);
    chirp.write(folder / "long.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_24);
    const Signal heard =
        Booth(playing(folder, "file = 'long.flac', loop = true")).hear(std::size_t{23} * 120);

    const auto delay = static_cast<std::size_t>(
        std::lround((heard.onset(1e-6) - Signal{chirp.samples}.onset(1e-6)) * Signal::rate));
    const double gain = heard.after(1).rms() / Signal{chirp.samples}.rms();
    ASSERT_LT(delay, 100);
    ASSERT_GT(gain, 0.5);
    for (std::size_t frame = 0; frame + delay < heard.samples.size(); ++frame) {
        ASSERT_NEAR(heard.samples[frame + delay],
                    gain * chirp.samples[frame % chirp.samples.size()], 2e-3)
            << frame;
    }
}

TEST(Mix, FailsForAFileThatCannotBeReadAndNamesIt) {
    const TemporaryFolder folder;
    folder.write("broken.wav", "RIFF and then nothing of use");
    EXPECT_THAT(error_of([&] { Booth(playing(folder, "file = 'broken.wav'")); }),
                HasSubstr("broken.wav: it is corrupt"));
}

TEST(Mix, RecoversFromAFileOfHugeSamples) {
    const TemporaryFolder folder;
    SoundFile{1, 48000, std::vector<float>(200, 1e20F)}.write(folder / "huge.wav",
                                                              SF_FORMAT_WAV | SF_FORMAT_FLOAT);
    const Signal heard =
        Booth(playing(folder, "file = 'huge.wav' }\n[[entity]]\nsound = { loop = true, file = '" +
                                  tone + "'"))
            .hear(360)
            .after(2.5);
    EXPECT_NEAR(heard.frequency(), 1000, 1);
    EXPECT_GT(heard.rms(), 0.1);
}

TEST(Mix, GoesOnWhenASystemWritesValuesOutOfRange) {
    Booth booth(tone_at("[0, 0, -1]") + tone_at("[1e300, 0, 0]") + tone_at("[0, 0, 0]"));
    const Write<Sound> sounds(booth.engine.world());
    edit(booth.engine, [&] {
        *sounds.edit_at(2) = {.file = sounds.at(2)->file,
                              .volume = 1e30F,
                              .pitch = -1,
                              .radius = 0,
                              .rolloff = -5,
                              .bus = Bus{77}};
    });
    const Signal heard = booth.steady();
    EXPECT_GT(heard.rms(), 0);
    EXPECT_LE(heard.peak(), 1);
}

} // namespace
} // namespace orrery::test
