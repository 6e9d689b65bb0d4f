// Runs `orrery` as a CI job would.
#include "kernel/files.hpp"
#include "reflection/json.hpp"
#include "support/process.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <csignal>
#include <sstream>

namespace orrery::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view drop = R"(
[[entity]]
name = "ball"
transform = { position = [0, 5, 0] }
body = {}
collider = {}
)";

class OrreryRun : public testing::Test {
protected:
    Finished run_drop(Arguments arguments) {
        arguments.insert(arguments.begin(), {"run", folder.write("drop.toml", drop), "--json"});
        return run_orrery(arguments);
    }

    double height_after_a_second(Arguments arguments) {
        const std::string path = "ball/transform.position.y";
        arguments.insert(arguments.end(), {"--ticks", "120", "--get", path});
        return *run_drop(arguments).json("values").find(path)->number();
    }

    TemporaryFolder folder;
};

std::string balls_hash(const std::string& seed, const std::string& threads) {
    return run_orrery(
               {"run", "balls", "--seed", seed, "--ticks", "600", "--threads", threads, "--json"})
        .text("hash");
}

TEST_F(OrreryRun, GivesOneHashAtAnyThreadCountAndAnotherForAnotherSeed) {
    const std::string hash = balls_hash("42", "1");
    EXPECT_THAT(hash, testing::MatchesRegex("0x[0-9a-f]{16}"));
    EXPECT_EQ(balls_hash("42", "2"), hash);
    EXPECT_EQ(balls_hash("42", "8"), hash);
    EXPECT_NE(balls_hash("43", "1"), hash);
}

TEST_F(OrreryRun, SwapsPhysicsForASeparatelyBuiltLibrary) {
    EXPECT_NEAR(height_after_a_second({}), 5 - 9.81 / 2, 0.02);
    EXPECT_NEAR(height_after_a_second({"--use", "physics=" + test_module("updraft")}), 6, 1e-5);
}

TEST_F(OrreryRun, FindsAModuleBesideTheSceneOrOnThePluginPath) {
    const std::string scene = folder.write("drop.toml", drop);
    const Arguments command{program("orrery"), "run", scene, "--use", "physics=updraft"};
    const std::filesystem::path library = test_module("updraft");
    EXPECT_EQ(run(command).status, 2);
    EXPECT_EQ(
        run(command, {"ORRERY_PLUGIN_PATH=/nowhere:" + library.parent_path().string()}).status, 0);
    std::filesystem::copy(library, folder.path());
    EXPECT_EQ(run(command).status, 0);
}

TEST_F(OrreryRun, SetOverridesTheSceneBeforeItStarts) {
    EXPECT_NEAR(height_after_a_second(
                    {"--set", "physics.gravity=[0, 0, 0]", "--set", "ball/velocity.linear.y=2"}),
                7, 1e-4);
    EXPECT_EQ(run_orrery({"run", "balls", "--set", "balls.count=3", "--ticks", "0", "--json"})
                  .text("entities"),
              "12");
}

TEST_F(OrreryRun, PrintsALineOfJsonEveryNTicks) {
    std::istringstream lines(run_drop({"--ticks", "25", "--hash-every", "10"}).output);
    std::vector<std::string> ticks;
    for (std::string line; std::getline(lines, line);) {
        ticks.push_back(to_text(*parse_json(line).find("tick")));
    }
    EXPECT_THAT(ticks, testing::ElementsAre("10", "20", "25"));
}

TEST_F(OrreryRun, ChecksThatHoldGiveStatusZero) {
    const Finished finished =
        run_drop({"--assert", "ball/transform.position.y <= 5", "--expect", "tick == 600",
                  "--expect-hash", run_drop({}).text("hash"), "--junit", folder / "report.xml"});
    EXPECT_EQ(finished.status, 0) << finished;
    EXPECT_THAT(read_file(folder / "report.xml"), HasSubstr(R"(tests="4" failures="0")"));
}

TEST_F(OrreryRun, ABrokenAssertionStopsTheRunOnItsTick) {
    const Finished finished = run_drop({"--assert", "ball/transform.position.y > 0 and tick < 900",
                                        "--junit", folder / "report.xml"});
    EXPECT_EQ(finished.status, 1);
    EXPECT_NEAR(*finished.json("tick").number(), std::sqrt(2 * 5 / 9.81) * 120, 1);
    EXPECT_THAT(finished.errors, HasSubstr("ball/transform.position.y is -0.0"));
    EXPECT_THAT(read_file(folder / "report.xml"),
                HasSubstr("tick &#60; 900\">\n      <failure message=\"failed at tick"));
}

TEST_F(OrreryRun, AnAssertionWaitsForAKeyOfATaggedValueToBeSet) {
    // The first signal is the flow's at tick 0, and the timer's from then on.
    const std::string scene = folder.write(
        "beat.toml", "entity = [{ timer = { signal = 'beat', repeat = true, data.count = 1 } }]");
    const auto run = [&](const std::string& assertion) {
        const Finished finished = run_orrery({"run", scene, "--json", "--ticks", "5", "--assert",
                                              assertion, "--get", "signal[0].data.other"});
        return to_text(
            Value::List{finished.status, finished.json("tick"), finished.json("values")});
    };
    EXPECT_EQ(run("signal[0].data.count == 1"), "[0, 5, { signal[0].data.other = none }]");
    EXPECT_EQ(run("signal[0].data.count == 2"), "[1, 1, { signal[0].data.other = none }]");
    EXPECT_EQ(run("signal[0].data.cuont == 1"), "[1, 5, { signal[0].data.other = none }]");
}

TEST_F(OrreryRun, AWrongExpectationOrHashGivesStatusOne) {
    EXPECT_EQ(run_drop({"--expect", "entities == 2"}).status, 1);
    const Finished finished = run_drop({"--expect-hash", "0x1"});
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.errors, HasSubstr("the hash is " + finished.text("hash")));
}

TEST_F(OrreryRun, ANanGivesStatusThreeAndNamesItsWriter) {
    const Finished finished =
        run_drop({"--plugin", test_module("writes_nan"), "--set", "ball/gauge.from_tick=17"});
    EXPECT_EQ(finished.status, 3);
    EXPECT_EQ(
        finished.errors,
        "tick 17: system writes_nan.average wrote a NaN or an infinity, at ball/gauge.level\n");
}

TEST_F(OrreryRun, AnInterruptedRunDoesNotPassAndStopsItsModules) {
    Process process({program("orrery"), "run", "balls", "--ticks", "1000000000000", "--hash-every",
                     "1000", "--verbose"});
    ASSERT_TRUE(eventually([&] { return !process.output().empty(); }));
    process.signal(SIGINT);
    const Finished finished = process.wait();
    EXPECT_EQ(finished.status, 128 + SIGINT);
    EXPECT_THAT(finished.errors, HasSubstr("state: stopped\ninterrupted at tick"));
}

TEST_F(OrreryRun, BadInputGivesStatusTwoAndNamesTheCause) {
    const auto plugin = [](const std::string& name) { return "--plugin=" + test_module(name); };
    for (const auto& [arguments, message] : std::vector<std::pair<Arguments, std::string>>{
             {{"--plugin", "bals"}, R"(--plugin: there is no module "bals")"},
             {{"--plugin", folder / "gone.so"}, "there is no file " + folder / "gone.so"},
             {{"--plugin", folder.write("text.so", std::string(100, 'x'))},
              "cannot be loaded as a shared library"},
             {{plugin("no_entry")}, "it is not an Orrery module"},
             {{plugin("future_abi")}, "built for ABI version 99, and this engine has version 1"},
             {{plugin("rounds_down")}, "it changed the floating-point mode"},
             {{plugin("hen"), plugin("egg")}, R"(cycle: "egg" needs "hen" needs "egg")"},
             {{plugin("hen")}, "needs test.egg/1, and nothing provides it"},
             {{plugin("rival_input")}, R"("input" and "rival_input" both provide orrery.input/1)"},
             {{plugin("gives_up")}, R"(module "gives_up" failed to start: the kettle is empty)"},
             {{plugin("throws_at_start"), "--verbose"},
              "physics: stopped\ninput: stopped\nanimation: stopped\nstate: stopped\nmodule "
              "\"throws_at_start\" failed "
              "to start: the fuse has blown"},
             {{"--set", "ball/collider.radius=-1"},
              "--set ball/collider.radius: collider.radius must be above 0"},
             {{"--get", "ball/transform.positon"}, R"(--get: transform has no field "positon")"},
             {{"--expect", "bal/transform.position.y < 0"},
              R"(--expect: there is no entity "bal")"},
             {{"--assert", "tick <"}, "--assert: in \"tick <\", expected"},
             {{"--expect-hash", "yes"}, "is not a hash"},
             {{"--ticks", "-5"}, "--ticks must be a whole number"},
             {{"--threads", "0"}, "--threads must be a whole number from 1 to 256"},
             {{"--junit", folder / "gone/report.xml"}, "cannot write"},
             {{"--listen", "7450"}, "is not an address"},
             {{"--tiks", "5"}, "--tiks"}}) {
        const Finished finished = run_drop(arguments);
        EXPECT_EQ(finished.status, 2) << arguments.front();
        EXPECT_THAT(finished.errors, HasSubstr(message));
        EXPECT_EQ(finished.text("ok"), "false");
    }
    EXPECT_THAT(run_orrery({"run", "bals"}).errors, HasSubstr("did you mean \"balls\"?"));
}

TEST(Programs, HaveHelpAndAVersion) {
    for (const char* name : {"orrery", "orrery-ctl"}) {
        EXPECT_THAT(run({program(name), "--help"}).output, HasSubstr("Usage:"));
        EXPECT_THAT(run({program(name), "--version"}).output,
                    testing::MatchesRegex(std::string(name) + " [0-9.]+\n"));
    }
}

} // namespace
} // namespace orrery::test
