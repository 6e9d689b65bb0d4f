// Sound files, through `orrery info`, which decodes all of one.
#include "support/process.hpp"
#include "support/signal.hpp"
#include "support/sound_files.hpp"
#include "support/test_engine.hpp"

#include <orrery/abi/sound.h>

#include <gmock/gmock.h>

#include <sstream>

namespace orrery::test {
namespace {

using testing::HasSubstr;

double number(const Finished& info, std::string_view key) {
    return info.json(key).number().value();
}

TEST(SoundFiles, MatchWhatOtherProgramsRead) {
    const std::optional samples = samples_folder();
    if (!samples) {
        GTEST_SKIP() << "there are no samples";
    }
    std::istringstream lines(read_file(*samples / "audio" / "expected.tsv"));
    std::string line;
    std::getline(lines, line);
    std::size_t count = 0;
    for (; std::getline(lines, line); ++count) {
        std::istringstream fields(line);
        std::array<std::string, 8> cells;
        for (std::string& cell : cells) {
            std::getline(fields, cell, '\t');
        }
        const auto& [path, channels, rate, frames, encoding, bits, peak, rms] = cells;
        SCOPED_TRACE(path);
        const Finished info = run_orrery({"info", *samples / "audio" / path, "--json"});
        ASSERT_EQ(info.status, 0) << info;
        EXPECT_EQ(info.text("channels"), channels);
        EXPECT_EQ(info.text("rate"), rate);
        EXPECT_EQ(info.text("frames"), frames);
        if (peak != "-") {
            const double allowed = encoding == "Vorbis" ? 1e-3 : 1e-6;
            EXPECT_NEAR(number(info, "peak"), std::stod(peak), allowed);
            EXPECT_NEAR(number(info, "rms"), std::stod(rms), allowed);
        }
    }
    const auto files = std::distance(std::filesystem::directory_iterator(*samples / "audio"), {});
    EXPECT_EQ(count + 1, files);
}

const std::array formats{std::pair{"wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16},
                         std::pair{"flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_24},
                         std::pair{"ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS},
                         std::pair{"MP3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III}};

TEST(SoundFiles, AreReadInEachFormatAndStreamedIfLong) {
    const TemporaryFolder folder;
    for (const auto& [ending, format] : formats) {
        for (const double seconds : {0.5, 24.0}) {
            const std::string file = folder / "chirp." + ending;
            SCOPED_TRACE(file + ' ' + std::to_string(seconds));
            SoundFile::chirp(seconds, 44100).write(file, format);
            const Finished info = run_orrery({"info", file, "--json"});
            ASSERT_EQ(info.status, 0) << info;
            EXPECT_EQ(number(info, "frames"), seconds * 44100);
            EXPECT_NEAR(number(info, "rms"), 0.5 / std::numbers::sqrt2, 0.02);
            EXPECT_EQ(info.text("streamed"), seconds > 1 ? "true" : "false");
        }
    }
}

TEST(SoundFiles, InVorbisSurroundComeInTheOrderOfAWavFile) {
    const TemporaryFolder folder;
    // Vorbis has left, centre, right, rear left, rear right and bass.
    const std::array frequencies{100, 300, 200, 500, 600, 400};
    SoundFile file{6, 48000, {}};
    for (int frame = 0; frame < 24000; ++frame) {
        for (const int frequency : frequencies) {
            file.samples.push_back(
                static_cast<float>(0.3 * std::sin(std::numbers::pi * frequency * frame / 96000)));
        }
    }
    file.write(folder / "hall.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS);
    const Engine engine(
        {.scene = parse_scene("plugins = ['sound_file']", "test.toml", folder.path())});
    const auto& sound = *static_cast<const orr_sound*>(
        engine.kernel().resources.acquire("hall.ogg", ORR_SOUND_ID).data);
    for (std::size_t channel = 0; channel < 6; ++channel) {
        const Signal signal = Signal::channel_of({sound.samples, sound.frames * 6}, channel, 6);
        EXPECT_NEAR(signal.between(0.1, 0.4).frequency(), 25.0 * static_cast<double>(channel + 1),
                    2);
    }
}

void expect_refused(const std::string& file, const std::string& cause) {
    const Finished info = run_orrery({"info", file});
    EXPECT_EQ(info.status, 2) << file << info;
    EXPECT_THAT(info.errors, HasSubstr(std::filesystem::path(file).filename().string() + ": "));
    EXPECT_THAT(info.errors, HasSubstr(cause));
}

TEST(SoundFiles, ThatAreEmptyOrNoSoundAreNamed) {
    const TemporaryFolder folder;
    for (const auto& [ending, format] : formats) {
        expect_refused(folder.write(std::string("empty.") + ending, ""), "it is empty");
        expect_refused(folder.write(std::string("page.") + ending, "<html>Not found</html>"),
                       "is not a WAV");
    }
    SoundFile{}.write(folder / "header.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16);
    expect_refused(folder / "header.wav", "it has no samples");
    SoundFile{1, 8000, {0, NAN}}.write(folder / "nan.wav", SF_FORMAT_WAV | SF_FORMAT_FLOAT);
    expect_refused(folder / "nan.wav", "not a finite number");
    SoundFile{9, 8000, std::vector<float>(9)}.write(folder / "wide.wav",
                                                    SF_FORMAT_WAV | SF_FORMAT_PCM_16);
    expect_refused(folder / "wide.wav", "it has 9 channels");
    SoundFile{1, 768001, {0}}.write(folder / "fast.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16);
    expect_refused(folder / "fast.wav", "a rate of 768001 Hz, and a sound may have 768000");
}

TEST(SoundFiles, ThatLackOnlyTheirLastSamplesOrPageAreNamed) {
    const TemporaryFolder folder;
    SoundFile::chirp(3).write(folder / "whole.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16);
    SoundFile::chirp(3).write(folder / "whole.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS);
    const std::string wav = read_file(folder / "whole.wav");
    const std::string ogg = read_file(folder / "whole.ogg");
    expect_refused(folder.write("cut.wav", wav.substr(0, wav.size() - 8)), "cut short");
    expect_refused(folder.write("cut.ogg", ogg.substr(0, ogg.rfind("OggS"))), "cut short");
}

TEST(SoundFiles, ThatAreCutShortAreNamed) {
    const TemporaryFolder folder;
    for (const auto& [ending, format] : formats) {
        for (const double seconds : {3.0, 24.0}) {
            const std::string name = std::string("cut.") + ending;
            SoundFile::chirp(seconds, 44100).write(folder / name, format);
            const std::string whole = read_file(folder / name);
            expect_refused(folder.write(name, whole.substr(0, whole.size() * 4 / 5)), "cut short");
        }
    }
}

} // namespace
} // namespace orrery::test
