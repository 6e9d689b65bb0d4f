// `--audio`, as its users run it.
#include "support/process.hpp"
#include "support/signal.hpp"
#include "support/sound_files.hpp"

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

using testing::HasSubstr;

class Soundtrack : public testing::Test {
protected:
    std::string mixed(Arguments arguments, const Arguments& environment = {}) const {
        arguments.insert(arguments.begin(), program("orrery"));
        arguments.insert(arguments.end(), {"--audio", file});
        const Finished finished = run(arguments, environment);
        EXPECT_EQ(finished.status, 0) << finished;
        EXPECT_EQ(finished.errors, "");
        return read_file(file);
    }

    TemporaryFolder folder;
    std::string file = folder / "mix.wav";
};

TEST_F(Soundtrack, IsTheSameForEachRunItsRecordingAndAnyonesSettings) {
    const std::string first =
        mixed({"run", "sounds", "--ticks", "240", "--record", folder / "run.orrec"});
    EXPECT_GT(Signal{SoundFile::read(file).samples}.rms(), 0.02);
    EXPECT_TRUE(mixed({"run", "sounds", "--ticks", "240", "--threads", "1"}) == first);
    EXPECT_TRUE(mixed({"replay", folder / "run.orrec"}) == first);

    folder.write(
        ".alsoftrc",
        "resampler = point\nvolume-adjust = -6\nhrtf = true\ncf_level = 3\n[reverb]\nboost = 6\n");
    EXPECT_TRUE(mixed({"run", "sounds", "--ticks", "240"}, {"HOME=" + folder.path().string()}) ==
                first);
}

TEST_F(Soundtrack, ChangesNoHash) {
    for (const char* scene : {"sounds", "balls"}) {
        EXPECT_EQ(
            run_orrery({"run", scene, "--ticks", "240", "--json", "--audio", file}).text("hash"),
            run_orrery({"run", scene, "--ticks", "240", "--json"}).text("hash"));
        EXPECT_GT(Signal{SoundFile::read(file).samples}.peak(), 0.05) << scene;
    }
}

TEST_F(Soundtrack, LastsAsLongAsTheRunOnTheSpeakersAskedFor) {
    mixed({"run", "sounds", "--ticks", "140", "--set", "tick_rate=70", "--speakers", "5.1"});
    const SoundFile sound = SoundFile::read(file);
    EXPECT_EQ(sound.channels, 6);
    EXPECT_EQ(sound.rate, 48000);
    EXPECT_EQ(sound.samples.size(), 2 * 48000 * 6);
}

TEST_F(Soundtrack, FollowsARemoteSeekAndSpeed) {
    const std::string scene = folder.write(
        "sweep.toml", "[[entity]]\nsound.file = 'recipe:synth?frequency=200&slide=3200&seconds=4'");
    Process host({program("orrery"), "run", scene, "--listen", "127.0.0.1:0", "--paused", "--audio",
                  file, "--speakers", "mono"});
    for (const Arguments& verb : {Arguments{"step", "240"},
                                  {"seek", "120"},
                                  {"step", "60"},
                                  {"speed", "0.5"},
                                  {"step", "60"},
                                  {"quit"}}) {
        ASSERT_EQ(run_ctl(host.address(), verb).status, 0);
    }
    ASSERT_EQ(host.wait().status, 0);
    const Signal heard{SoundFile::read(file).samples};
    EXPECT_NEAR(heard.between(2.2, 2.3).frequency(), 200 * std::exp2(1.25), 2);
    EXPECT_NEAR(heard.between(2.95, 3.05).frequency(), 100 * std::exp2(1.75), 2);
}

TEST_F(Soundtrack, ThatFailsNamesTheCauseAndKeepsTheFileBefore) {
    folder.write("mix.wav", "an earlier mix");
    folder.write("empty.ogg", "");
    const std::string scene =
        folder.write("bad.toml", "[[entity]]\nimpact_sound.file = 'empty.ogg'");
    for (const auto& [arguments, cause] :
         {std::pair{Arguments{"run", scene, "--audio", file}, "empty.ogg: it is empty"},
          {{"run", "sounds", "--audio", file, "--speakers", "headphone"}, "\"headphones\""},
          {{"run", "sounds", "--speakers", "quad"}, "no sound without --audio"},
          {{"run", "sounds", "--audio", file, "--use", "audio=none"}, "no module provides"},
          {{"run", "sounds", "--audio", folder / "missing/mix.wav"}, "missing/mix.wav"}}) {
        const Finished finished = run_orrery(arguments);
        EXPECT_EQ(finished.status, 2) << finished;
        EXPECT_THAT(finished.errors, HasSubstr(cause));
    }
    EXPECT_EQ(read_file(file), "an earlier mix");
    EXPECT_FALSE(std::filesystem::exists(file + ".part"));
}

} // namespace
} // namespace orrery::test
