// Drives the real window, on an X server of the test's own.
#include "support/process.hpp"
#include "support/signal.hpp"

#include "kernel/files.hpp"

#include <gmock/gmock.h>

#include <sys/stat.h>

#include <csignal>
#include <cstring>
#include <optional>

namespace orrery::test {
namespace {

using testing::HasSubstr;

class Studio : public testing::Test {
protected:
    void SetUp() override {
        ASSERT_TRUE(eventually([this] { return server_.output().ends_with('\n'); }))
            << server_.errors();
        display_ = {"DISPLAY=:" + std::to_string(std::stoi(server_.output())),
                    "ALSOFT_DRIVERS=null"};
    }

    void TearDown() override {
        studio_.reset();
        server_.signal(SIGTERM);
        server_.wait();
    }

    Finished run_studio(Arguments arguments) const {
        return run(command(std::move(arguments)), display_);
    }

    /// Starts a studio that listens, and puts the pointer in its window.
    void open(Arguments arguments) {
        arguments.insert(arguments.end(), {"--listen", "unix:" + folder / "studio.sock"});
        address_ = studio_.emplace(command(std::move(arguments)), display_).address();
        window_ = std::to_string(std::stoul(xdotool({"search", "--sync", "--name", "tick"})));
        xdotool({"mousemove", "--window", window_, "80", "45", "windowfocus", "--sync", window_});
    }

    std::string xdotool(Arguments arguments) const {
        arguments.insert(arguments.begin(), "xdotool");
        const Finished finished = run(arguments, display_);
        EXPECT_EQ(finished.status, 0) << finished;
        return finished.output;
    }

    void take_focus_away() const {
        const std::string root = xdotool({"search", "--maxdepth", "0", "--name", ""});
        xdotool({"windowfocus", std::to_string(std::stoul(root))});
    }

    Finished ctl(Arguments arguments) const { return run_ctl(address_, std::move(arguments)); }
    std::string status(std::string_view key) const { return ctl({"status"}).text(key); }
    std::string title() const { return xdotool({"getwindowname", window_}); }
    Finished wait_for_exit() { return studio_->wait(); }

    double number(const std::string& path) const {
        return ctl({"get", path}).json("values").find(path)->number().value();
    }

    bool comes_to(std::string_view key, const std::string& value) const {
        return eventually([&] { return status(key) == value; });
    }

    /// OpenAL's settings, which choose its device.
    void set_up_sound(const std::string& settings) {
        display_.back() = "ALSOFT_CONF=" + folder.write("alsoft.conf", settings);
    }

    std::string errors() const { return studio_->errors(); }

    TemporaryFolder folder;

private:
    static Arguments command(Arguments arguments) {
        arguments.insert(arguments.begin(),
                         {program("orrery-studio"), "--size", "160x90", "--json"});
        return arguments;
    }

    Process server_{
        {"Xvfb", "-displayfd", "1", "-screen", "0", "320x240x24", "-nolisten", "tcp", "-noreset"}};
    Arguments display_;
    std::optional<Process> studio_;
    std::string address_;
    std::string window_;
};

TEST_F(Studio, GivesTheHeadlessHashAndPictureAtAnyFrameRate) {
    const Finished headless =
        run_orrery({"run", "balls", "--seed", "42", "--ticks", "600", "--json", "--screenshot",
                    folder / "headless.png", "--size", "160x90"});
    for (const std::string rate : {"30", "144"}) {
        const Finished studio = run_studio({"balls", "--seed", "42", "--ticks", "600", "--fps",
                                            rate, "--screenshot", folder / "studio.png"});
        ASSERT_EQ(studio.status, 0) << studio;
        EXPECT_EQ(studio.text("tick"), "600");
        EXPECT_EQ(studio.text("hash"), headless.text("hash"));
        EXPECT_TRUE(read_file(folder / "studio.png") == read_file(folder / "headless.png")) << rate;
    }
}

const std::string humming =
    "[[entity]]\nsound = { file = 'recipe:synth?frequency=1000', loop = true }";

/// OpenAL's "wave" device plays in real time into a file.
std::string wave_device(const std::string& file) {
    return "drivers = wave\nfrequency = 48000\nchannels = mono\nsample-type = "
           "float32\n[wave]\nfile = " +
           file;
}

TEST_F(Studio, PlaysOnTheSoundDeviceAndFollowsPauseAndSpeed) {
    set_up_sound(wave_device(folder / "device.wav"));
    open({folder.write("hum.toml", humming)});
    const auto comes_to_frequency = [&](double frequency) {
        return eventually([&] {
            const std::string bytes = std::filesystem::exists(folder / "device.wav")
                                          ? read_file(folder / "device.wav")
                                          : "";
            Signal last{std::vector<float>(4800)};
            const std::size_t size = last.samples.size() * sizeof(float);
            if (bytes.size() < 2 * size) {
                return false;
            }
            std::memcpy(last.samples.data(), &bytes[bytes.size() / 4 * 4 - size], size);
            return frequency == 0 ? last.peak() == 0 : std::abs(last.frequency() - frequency) < 1;
        });
    };
    EXPECT_TRUE(comes_to_frequency(1000));
    ctl({"pause"});
    EXPECT_TRUE(comes_to_frequency(0));
    ctl({"speed", "0.5"});
    ctl({"resume"});
    EXPECT_TRUE(comes_to_frequency(500));
    EXPECT_THAT(errors(), testing::Not(HasSubstr("warning")));
}

TEST_F(Studio, RunsOnAfterOneWarningWithNoSoundDevice) {
    set_up_sound("drivers = alsa\n[alsa]\ndevice = no_such_card");
    const Finished studio =
        run_studio({folder.write("hum.toml", humming), "--ticks", "30", "--fps", "120"});
    EXPECT_EQ(studio.text("tick"), "30");
    EXPECT_EQ(studio.errors,
              "warning: audio: there is no sound device; the game runs on in silence\n");
}

TEST_F(Studio, RunsOnAfterOneWarningWhenTheSoundDeviceGoesAway) {
    // The device is a pipe, whose reader leaves after a quarter of a second of sound.
    ASSERT_NE(std::signal(SIGPIPE, SIG_IGN), SIG_ERR);
    ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
    const Process reader({"head", "--bytes=48000", folder / "pipe"});
    set_up_sound(wave_device(folder / "pipe"));
    open({folder.write("hum.toml", humming)});
    const std::string warning =
        "warning: audio: the sound device has gone away; the game runs on in silence\n";
    ASSERT_TRUE(eventually([&] { return errors().ends_with(warning); })) << errors();

    const std::uint64_t tick = std::stoull(status("tick"));
    EXPECT_TRUE(eventually([&] { return std::stoull(status("tick")) > tick + 30; }));
    EXPECT_EQ(errors().find("warning"), errors().size() - warning.size());
}

TEST_F(Studio, ReportsABadSoundOnceAndRunsOn) {
    folder.write("empty.wav", "");
    const Finished studio =
        run_studio({folder.write("bad.toml", "[[entity]]\nsound.file = 'empty.wav'"), "--ticks",
                    "30", "--fps", "120"});
    EXPECT_EQ(studio.text("tick"), "30");
    EXPECT_EQ(studio.errors, "error: audio: empty.wav: it is empty\n");
}

TEST_F(Studio, StopsAtTheExactTickInTheMiddleOfAFrame) {
    EXPECT_EQ(run_studio({"--ticks", "7", "--fps", "10"}).text("tick"), "7");
}

TEST_F(Studio, PausesStepsResumesAndQuitsByKey) {
    open({});
    xdotool({"key", "p"});
    ASSERT_TRUE(comes_to("paused", "true"));
    const std::string later = std::to_string(std::stoull(status("tick")) + 2);

    xdotool({"key", "period", "n"});
    ASSERT_TRUE(comes_to("tick", later));
    const std::string expected = "balls | tick " + later + " | " + status("entities") +
                                 " entities | " + status("hash") + " | paused";
    EXPECT_TRUE(eventually([&] { return title().starts_with(expected); })) << title();

    xdotool({"key", "p"});
    EXPECT_TRUE(eventually([&] { return status("tick") != later; }));
    xdotool({"key", "Escape"});
    EXPECT_EQ(wait_for_exit().status, 0);
}

TEST_F(Studio, FiresAnActionOnceForAKeyTappedBetweenTwoTicks) {
    open({"--paused"});
    const int before = std::stoi(status("entities"));
    xdotool({"key", "space", "n", "n", "n"});

    ASSERT_TRUE(comes_to("tick", "3"));
    EXPECT_EQ(std::stoi(status("entities")), before + 10);
}

TEST_F(Studio, LetsGoOfAHeldKeyWhenItLosesTheFocus) {
    open({"--paused"});
    xdotool({"keydown", "space", "key", "n"});
    ASSERT_TRUE(comes_to("tick", "1"));
    ctl({"step", "2"});
    const auto held = [this] { return ctl({"query", "action"}).output; };
    ASSERT_THAT(held(), HasSubstr("spawn"));

    take_focus_away();
    EXPECT_TRUE(eventually([&] {
        ctl({"step"});
        return held().find("spawn") == std::string::npos;
    }));
}

TEST_F(Studio, OrbitsAndZoomsWithTheMouseAndLeavesTheWorldAlone) {
    open({"--paused"});
    const std::string hash = status("hash");
    const double yaw = number("orbit.yaw");
    const double distance = number("orbit.distance");

    // A drag of a third of the window's height is a sixth of a turn, and five notches halve.
    xdotool({"mousedown", "1", "mousemove_relative", "30", "0", "mouseup", "1"});
    xdotool({"click", "--repeat", "5", "--delay", "1", "4"});
    ASSERT_TRUE(eventually([&] { return number("orbit.distance") < distance * 0.51; }));
    EXPECT_NEAR(number("orbit.distance"), distance / 2, 1e-3);
    EXPECT_NEAR(number("orbit.yaw"), yaw - 1.0472, 1e-3);
    EXPECT_EQ(status("hash"), hash);

    xdotool({"key", "Home"});
    EXPECT_TRUE(eventually([&] { return number("orbit.yaw") == yaw; }));
}

TEST_F(Studio, TogglesALayerOfLinesByKey) {
    open({"--paused", "--lines", "colliders"});
    const auto picture = [this] {
        EXPECT_EQ(ctl({"screenshot", folder / "now.png", "--size", "160x90"}).status, 0);
        return read_file(folder / "now.png");
    };
    run_orrery(
        {"run", "balls", "--ticks", "0", "--screenshot", folder / "plain.png", "--size", "160x90"});
    const std::string plain = read_file(folder / "plain.png");
    const std::string lined = picture();
    ASSERT_TRUE(lined != plain);

    xdotool({"key", "F1"});
    EXPECT_TRUE(eventually([&] { return picture() == plain; }));
    xdotool({"key", "F1"});
    EXPECT_TRUE(eventually([&] { return picture() == lined; }));
}

TEST_F(Studio, PlaysItsSeatOfAMatchByKeyAndGoesOnAloneAfterwards) {
    const std::string scene = folder.write("match.toml", "actions.jump = ['key:space']");
    const std::string file = folder / "address";
    const Process host({program("orrery"), "run", scene, "--net-host", "127.0.0.1:0",
                        "--net-addr-file", file, "--net-timeout", "60"});
    ASSERT_TRUE(eventually([&] { return std::filesystem::exists(file); }));
    const std::string line = read_file(file);
    open({scene, "--net-join", line.substr(0, line.size() - 1), "--net-timeout", "60"});
    const auto jumps = [&](const std::string& player) {
        return eventually([&] {
            const std::string held = R"("name":"jump","player":)" + player + R"(,"value":1)";
            return ctl({"query", "action"}).output.find(held) != std::string::npos;
        });
    };

    xdotool({"key", "p", "n", "keydown", "space"});
    EXPECT_TRUE(jumps("1")) << errors();
    host.signal(SIGTERM);
    EXPECT_TRUE(jumps("0")) << errors();
    EXPECT_THAT(errors(), HasSubstr("the host has left"));
    EXPECT_EQ(status("paused"), "false");
}

TEST(StudioWithoutDisplay, PointsToTheHeadlessHost) {
    const Finished finished = run({program("orrery-studio")}, {"DISPLAY=", "WAYLAND_DISPLAY="});

    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.errors, HasSubstr("--screenshot"));
}

} // namespace
} // namespace orrery::test
