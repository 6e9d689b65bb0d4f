// A game as its players get it: `--play`, the shell, each player's own camera, and `orrery pack`.
#include "support/process.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <optional>
#include <set>
#include <sstream>

namespace orrery::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view stage = R"(
[actions]
jump = "key:space"
leave = "key:escape"
[[entity]]
name = "first"
transform.position = [0, 0, 6]
camera = {}
[[entity]]
name = "second"
transform.position = [2, 0, 6]
camera = {}
[[entity]]
model.color = [1, 0, 0]
transform.position = [0.5, 0, 0]
sound = { file = "recipe:synth?frequency=500", loop = true }
)";

class Game : public testing::Test {
protected:
    Game() {
        write_game("plugins = ['menu']");
        fs::copy_file(test_module("menu"), folder / "pond/menu.so");
    }

    void write_game(const std::string& head, const std::string& rest = "") const {
        folder.write("pond/game.toml", head + std::string(stage) + rest);
    }

    /// The bytes of the file that an option such as --screenshot writes after 60 ticks.
    [[nodiscard]] std::string output_of(const std::string& option, Arguments more) const {
        more.insert(more.begin(),
                    {"run", folder / "pond", "--ticks", "60", option, folder / "out"});
        if (option == "--screenshot") {
            more.insert(more.end(), {"--size", "64x36"});
        }
        const Finished finished = run_orrery(more);
        EXPECT_EQ(finished.status, 0) << finished;
        return read_file(folder / "out");
    }

    [[nodiscard]] std::string picture(Arguments more) const {
        return output_of("--screenshot", std::move(more));
    }
    [[nodiscard]] std::string sound(Arguments more) const {
        return output_of("--audio", std::move(more));
    }

    static Arguments posed_at(const std::string& position, Arguments more = {}) {
        more.insert(more.end(), {"--set", "local_camera.posed=true", "--set",
                                 "local_camera.position=" + position});
        return more;
    }

    TemporaryFolder folder;
};

TEST_F(Game, ALocalCameraComesBeforeTheScenesAndAfterAChosenOne) {
    const std::string first = picture({});
    const std::string second = picture({"--camera", "second"});
    ASSERT_FALSE(first == second);
    EXPECT_TRUE(picture({"--set", "local_camera.entity=second"}) == second);
    EXPECT_TRUE(picture(posed_at("[2, 0, 6]")) == second);
    EXPECT_TRUE(picture(posed_at("[2, 0, 6]", {"--camera", "first"})) == first);
}

TEST_F(Game, IsHeardFromTheLocalCameraUnlessItHasAListener) {
    const std::string first = sound({});
    const std::string second = sound({"--set", "local_audio.listener=second"});
    ASSERT_FALSE(first == second);
    EXPECT_TRUE(sound({"--set", "local_camera.entity=second"}) == second);
    EXPECT_TRUE(sound(posed_at("[2, 0, 6]")) == second);
    EXPECT_TRUE(sound(posed_at("[2, 0, 6]", {"--set", "first/listener={}"})) == first);
}

TEST_F(Game, APictureShowsWhatPresentDidWhicheverOthersAreTaken) {
    // A frame of 1/128 s is exact, so that 60 of them come to x = 2 exactly.
    const Arguments gliding =
        posed_at("[0.125, 0, 6]", {"--set", "tick_rate=128", "--set", "menu.glide=4"});
    const std::string second = picture({"--camera", "second"});
    EXPECT_TRUE(picture(gliding) == second);

    Arguments with_frames = gliding;
    with_frames.insert(with_frames.end(), {"--frames", folder / "frames", "--screenshot-at", "60"});
    EXPECT_TRUE(picture(with_frames) == second);
    EXPECT_TRUE(read_file(folder / "frames/000060.png") == second);
}

TEST_F(Game, ARemoteScreenshotPresentsTheTimeSinceTheLastOne) {
    const Process host(
        posed_at("[0, 0, 6]", {program("orrery"), "run", folder / "pond", "--paused", "--listen",
                               "unix:" + folder / "host.sock", "--set", "menu.glide=8"}));
    const auto remote_picture = [&] {
        EXPECT_EQ(run_ctl(host.address(), {"screenshot", folder / "remote.png", "--size", "64x36"})
                      .status,
                  0);
        return read_file(folder / "remote.png");
    };
    EXPECT_TRUE(remote_picture() == picture({}));
    run_ctl(host.address(), {"step", "30"});
    const std::string second = picture({"--camera", "second"});
    EXPECT_TRUE(remote_picture() == second);
    EXPECT_TRUE(remote_picture() == second);
}

/// On an X server of the test's own, with nothing else in the environment.
class Played : public Game {
protected:
    void SetUp() override {
        ASSERT_TRUE(eventually([this] { return server_.output().ends_with('\n'); }))
            << server_.errors();
        display_ = "DISPLAY=:" + std::to_string(std::stoi(server_.output()));
    }

    void TearDown() override {
        player.reset();
        server_.signal(SIGTERM);
        server_.wait();
    }

    [[nodiscard]] Arguments command(Arguments words) const {
        words.insert(words.begin(), {"env", "-i", display_, "ALSOFT_DRIVERS=null",
                                     "XDG_DATA_HOME=" + folder / "data"});
        words.insert(words.end(), {"--size", "160x90", "--json"});
        return words;
    }

    void play(Arguments words = {}) {
        if (words.empty()) {
            words = {program("orrery-studio"), "--play", folder / "pond"};
        }
        words.insert(words.end(), {"--listen", "unix:" + folder / "game.sock"});
        address_ = player.emplace(command(words)).address();
        window = std::to_string(std::stoul(xdotool({"search", "--sync", "--name", "^pond"})));
        xdotool({"mousemove", "--window", window, "80", "45", "windowfocus", "--sync", window});
    }

    std::string xdotool(Arguments arguments) const {
        arguments.insert(arguments.begin(), "xdotool");
        const Finished finished = run(arguments, {display_});
        EXPECT_EQ(finished.status, 0) << finished;
        return finished.output;
    }

    Finished ctl(Arguments arguments) const { return run_ctl(address_, std::move(arguments)); }
    std::string get(const std::string& path) const {
        return to_text(*ctl({"get", path}).json("values").find(path));
    }

    bool comes_to_size(const std::string& size) const {
        return eventually(
            [&] { return xdotool({"getwindowgeometry", window}).find(size) != std::string::npos; });
    }

    /// Whether the action goes down while the key is held.
    bool presses(const std::string& key, const std::string& action) const {
        xdotool({"keydown", key});
        const bool seen = eventually([&] {
            return ctl({"get", "action[0].name"}).output.find(action) != std::string::npos;
        });
        xdotool({"keyup", key});
        return seen;
    }

    std::optional<Process> player;
    std::string window;

private:
    Process server_{
        {"Xvfb", "-displayfd", "1", "-screen", "0", "320x240x24", "-nolisten", "tcp", "-noreset"}};
    std::string display_;
    std::string address_;
};

TEST_F(Played, LeavesEveryKeyAndTheMouseToTheGame) {
    play();
    xdotool({"key", "p", "period", "click", "4", "mousedown", "1", "mousemove_relative", "20", "0",
             "mouseup", "1"});
    ASSERT_TRUE(presses("Escape", "leave"));
    EXPECT_EQ(ctl({"status"}).text("paused"), "false");
    EXPECT_EQ(get("orbit.steered"), "false");
    EXPECT_EQ(xdotool({"getwindowname", window}), "pond\n");
}

TEST_F(Played, FillsTheScreenByOptionKeyAndMenu) {
    play({program("orrery-studio"), "--play", folder / "pond", "--full-screen"});
    EXPECT_TRUE(comes_to_size("320x240"));
    xdotool({"key", "F11"});
    ASSERT_TRUE(comes_to_size("160x90"));
    xdotool({"windowfocus", "--sync", window, "key", "alt+Return"});
    ASSERT_TRUE(comes_to_size("320x240"));
    ctl({"call", "menu.switch_screen"});
    EXPECT_TRUE(comes_to_size("160x90"));
}

TEST_F(Played, SavesInTheUsersFolderAndRunsOnAfterALoad) {
    play();
    EXPECT_THAT(ctl({"call", "menu.load"}).text("error"), HasSubstr("there is no save \"slot-1\""));
    EXPECT_THAT(ctl({"call", "menu.save_badly"}).text("error"), HasSubstr("is no name for a save"));
    const std::string file = folder / "data/orrery/pond/slot-1.orsave";
    ctl({"call", "menu.save"});
    ASSERT_TRUE(eventually([&] { return fs::exists(file); }));

    ctl({"set", "second/transform.position.x=9"});
    ASSERT_EQ(std::stod(get("second/transform.position.x")), 9);
    ctl({"call", "menu.load"});
    ASSERT_TRUE(eventually([&] { return std::stod(get("second/transform.position.x")) == 2; }));
    EXPECT_EQ(ctl({"status"}).text("paused"), "false");

    replace_file(file, "damaged");
    ctl({"call", "menu.load"});
    EXPECT_TRUE(
        eventually([&] { return player->errors().find("slot-1.orsave: ") != std::string::npos; }));
    ctl({"call", "menu.quit"});
    EXPECT_EQ(player->wait().status, 0);
}

TEST_F(Played, TakesThePlayersBindingsUnlessTheyAreBroken) {
    folder.write("data/orrery/pond/bindings.toml", "[actions]\njump = 'key:j'");
    play();
    EXPECT_TRUE(presses("j", "jump"));
    ctl({"quit"});
    player->wait();

    folder.write("data/orrery/pond/bindings.toml", "[actions]\njump = 'key:j'\nswim = 'key:s'");
    play();
    EXPECT_THAT(player->errors(), HasSubstr("bindings.toml:3: the scene has no action \"swim\""));
    EXPECT_TRUE(presses("space", "jump"));
}

TEST_F(Played, EndsAtAFaultThatNobodyCouldLookInto) {
    write_game("", "gauge.from_tick = 3");
    const Finished finished = run(command({program("orrery-studio"), "--play", folder / "pond",
                                           "--plugin", test_module("writes_nan")}));
    EXPECT_EQ(finished.status, 3) << finished;
}

TEST_F(Played, RunsOnOnceAWatchedScriptIsMended) {
    write_game("", "script.file = 'fish.lua'");
    folder.write("pond/fish.lua", "return { tick = function() error('dry') end }");
    player.emplace(command({program("orrery-studio"), "--play", folder / "pond", "--watch"}));
    const auto comes_to_log = [&](const std::string& text) {
        return eventually([&] { return player->errors().find(text) != std::string::npos; });
    };
    ASSERT_TRUE(comes_to_log("paused with that tick undone")) << player->errors();

    folder.write("pond/fish.lua", "return { tick = function() print('swimming again') end }");
    EXPECT_TRUE(comes_to_log("swimming again")) << player->errors();
}

TEST_F(Played, PausesAtAFaultInPresentWhileSomeoneCanMendIt) {
    play({program("orrery-studio"), folder / "pond", "--set", "menu.breaks=1"});
    ASSERT_TRUE(eventually([&] { return ctl({"status"}).text("paused") == "true"; }));
    ctl({"step", "3"});
    ctl({"quit"});
    const std::string errors = player->wait().errors;
    EXPECT_THAT(errors, HasSubstr("the menu broke"));
    EXPECT_EQ(errors.find("the menu broke"), errors.rfind("the menu broke"));

    EXPECT_EQ(run(command({program("orrery-studio"), "--play", folder / "pond", "--set",
                           "menu.breaks=1"}))
                  .status,
              3);
}

class Packed : public Played {
protected:
    Packed() {
        write_game(
            "plugins = ['menu', 'tally_maker', 'code/rules.tally']\nassets = ['../art', 'empty']");
        fs::create_directory(folder / "pond/empty");
        folder.write("pond/code/rules.tally", "1 levels/two.toml");
        folder.write("pond/levels/two.toml",
                     "[[entity]]\ncharacter = {}\nshader.file = 'shine.glsl'");
        folder.write("pond/levels/unused.toml", "");
        folder.write("pond/LICENSE", "The game's own.");
        folder.write("art/shine.glsl", "");
        folder.write("plugins/tally_maker.so", read_file(test_module("tally_maker")));
    }

    Finished pack() const {
        return run(
            {program("orrery"), "pack", folder / "pond", "--out", folder / "packed", "--json"},
            {"ORRERY_PLUGIN_PATH=" + folder / "plugins"});
    }

    [[nodiscard]] std::set<std::string> files_in(const std::string& place) const {
        std::set<std::string> names;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder / place)) {
            if (entry.is_regular_file()) {
                names.insert(entry.path().lexically_relative(folder / place));
            }
        }
        return names;
    }
};

TEST_F(Packed, HoldsWhatTheGameUsesWithALicenceForEachLibrary) {
    const Finished packed = pack();
    ASSERT_EQ(packed.status, 0) << packed;
    EXPECT_EQ(packed.text("warnings"), "[]");
    EXPECT_THAT(files_in("packed/pond_data/game"),
                testing::ElementsAre("art/shine.glsl", "pond/LICENSE", "pond/code/rules.tally",
                                     "pond/game.toml", "pond/levels/two.toml", "pond/menu.so"));
    EXPECT_THAT(files_in("packed/pond_data/lib/orrery"),
                testing::AllOf(Contains("character.so"), Contains("glsl.so"),
                               Contains("tally_maker.so"), Not(Contains("gltf.so")),
                               Not(Contains("balls.so"))));

    std::uint64_t bytes = 0;
    for (const std::string& name : files_in("packed")) {
        bytes += name == ".orrery-pack" ? 0 : fs::file_size(folder / ("packed/" + name));
        EXPECT_THAT(name, Not(testing::ContainsRegex("lib(c|m|GL|EGL|asound|draco)\\.so")));
    }
    EXPECT_EQ(packed.json("bytes").unsigned_integer(), bytes);

    const std::string index = read_file(folder / "packed/LICENCES/README.txt");
    for (const std::string& name : files_in("packed/pond_data/lib")) {
        EXPECT_TRUE(name.starts_with("orrery/") || index.find(name) != std::string::npos) << name;
    }
    EXPECT_THAT(files_in("packed/LICENCES"),
                testing::IsSupersetOf({"orrery.txt", "default-font.txt", "cli11.txt",
                                       "libopenal1.txt", "common/Apache-2.0"}));
}

TEST_F(Packed, SaysHowToPlayItInWordsThatAShellTakes) {
    const Finished packed =
        run({program("orrery"), "pack", folder / "pond", "--out", folder / "my game"},
            {"ORRERY_PLUGIN_PATH=" + folder / "plugins"});
    EXPECT_THAT(packed.output, testing::HasSubstr("with '" + folder / "my game/pond" + "'"));
}

TEST_F(Packed, RunsAfterBeingMovedAndLoadsNothingOfOursFromElsewhere) {
    const Finished original =
        run({program("orrery"), "run", folder / "pond", "--ticks", "30", "--json"},
            {"ORRERY_PLUGIN_PATH=" + folder / "plugins"});
    ASSERT_EQ(pack().status, 0);
    const std::string moved = folder / "a player's: games";
    fs::rename(folder / "packed", moved);
    for (const char* source : {"pond", "art", "plugins"}) {
        fs::remove_all(folder / source);
    }
    fs::create_symlink(moved + "/pond", folder / "link");

    const Finished played =
        run(command({"LD_DEBUG=libs", folder / "link", "--ticks", "30", "--fps", "60"}));
    ASSERT_EQ(played.status, 0) << played;
    EXPECT_EQ(played.text("hash"), original.text("hash"));

    // The loader names each library as it starts it.
    const fs::path build = fs::path(program("orrery")).parent_path().parent_path();
    EXPECT_THAT(played.errors, Not(HasSubstr(build.string())));
    std::size_t ours = 0;
    std::istringstream lines(played.errors);
    for (std::string line; std::getline(lines, line);) {
        if (line.find("calling init: ") != std::string::npos &&
            fs::exists(fs::path(moved) / "pond_data/lib" / fs::path(line).filename())) {
            EXPECT_THAT(line, HasSubstr(moved));
            ++ours;
        }
    }
    EXPECT_EQ(ours, std::distance(fs::directory_iterator(moved + "/pond_data/lib"), {}) - 1);
}

TEST_F(Packed, ReplacesAnEarlierPackAndNothingElse) {
    folder.write("packed/notes.txt", "mine");
    EXPECT_THAT(pack().text("error"), HasSubstr("holds notes.txt, which no pack wrote"));
    fs::remove(folder / "packed/notes.txt");
    ASSERT_EQ(pack().status, 0);

    folder.write("pond/code/rules.tally", "2");
    ASSERT_EQ(pack().status, 0);
    EXPECT_THAT(files_in("packed"), Not(Contains(HasSubstr("two.toml"))));

    folder.write("packed/pond_data/game/pond/LICENSE", "Edited in the wrong place.");
    EXPECT_EQ(pack().status, 2);
    EXPECT_EQ(read_file(folder / "packed/pond_data/game/pond/LICENSE"),
              "Edited in the wrong place.");
}

TEST_F(Packed, RefusesAGameThatCouldNotMove) {
    write_game("assets = ['" + folder / "art" + "']");
    EXPECT_THAT(pack().text("error"), HasSubstr("/art in a way that cannot move with it"));
    EXPECT_FALSE(fs::exists(folder / "packed"));
}

} // namespace
} // namespace orrery::test
