// Saves, recordings, `replay`, `diff` and `info`, as a user runs them.
#include "support/process.hpp"
#include "tests/services/inspection/host.hpp"

#include <gmock/gmock.h>

#include <csignal>

namespace orrery::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view stack = R"(
actions.jump = []
entity = [
  { name = "floor", collider = { shape = "box", half_extents = [9, 0.5, 9] } },
  { name = "low", transform.position.y = 1, body = {}, collider.shape = "box" },
  { name = "high", transform.position.y = 2, body = {}, collider.shape = "box" },
  { name = "shot", transform.position = [-3, 2, 0.2], velocity.linear.x = 12, body = {}, collider = {} },
]
)";

std::string member_of(const Finished& finished, std::string_view key) {
    const Value divergence = finished.json("divergence");
    return divergence.is_null() ? "no divergence" : to_text(*divergence.find(key));
}

class Timeline : public testing::Test {
protected:
    static Finished orrery(Arguments arguments) {
        arguments.emplace_back("--json");
        return run_orrery(arguments);
    }

    /// Runs the stack, and keeps it as NAME.orrec and NAME.orsave.
    Finished keep(const std::string& name, Arguments arguments) {
        arguments.insert(arguments.begin(), {"run", scene, "--record", folder / (name + ".orrec"),
                                             "--save", folder / (name + ".orsave")});
        return orrery(arguments);
    }

    Finished diff(const std::string& a, const std::string& b, Arguments arguments = {}) {
        const auto side = [this](const std::string& name) {
            return name.starts_with("grpc://") ? name : folder / name;
        };
        arguments.insert(arguments.begin(), {"diff", side(a), side(b)});
        return orrery(arguments);
    }

    TemporaryFolder folder;
    std::string scene = folder.write("stack.toml", stack);
};

TEST_F(Timeline, AStackSavedInMidImpactRunsOnInANewProcessToTheHashOfOneThatNeverStopped) {
    const Finished saved = keep("a", {"--ticks", "22", "--expect",
                                      "high/velocity.linear.x > 1 and shot/velocity.linear.x > 1"});
    ASSERT_EQ(saved.status, 0) << saved;
    EXPECT_EQ(orrery({"run", folder / "a.orsave", "--ticks", "278"}).text("hash"),
              orrery({"run", scene, "--ticks", "300"}).text("hash"));
    EXPECT_EQ(orrery({"info", folder / "a.orsave"}).text("hash"), saved.text("hash"));
}

TEST_F(Timeline, AReplayChecksEveryTickAndCanStopAtOne) {
    const std::string hash = keep("a", {"--ticks", "700"}).text("hash");
    const Finished replayed = orrery({"replay", folder / "a.orrec"});
    EXPECT_EQ(replayed.status, 0) << replayed;
    EXPECT_EQ(replayed.text("hash"), hash);
    EXPECT_EQ(replayed.text("changed"), "[]");
    EXPECT_EQ(orrery({"replay", folder / "a.orrec", "--to", "123"}).text("hash"),
              orrery({"run", scene, "--ticks", "123"}).text("hash"));
    EXPECT_THAT(orrery({"replay", folder / "a.orrec", "--to", "701"}).errors,
                HasSubstr("holds ticks 0 to 700"));
    EXPECT_THAT(orrery({"replay", folder / "a.orsave"}).errors,
                HasSubstr("it is a save, not a recording"));
}

TEST_F(Timeline, AReplayOnOtherCodeListsTheChangeAndNamesTheTickTableAndSystem) {
    const Arguments gauge{"--set",    "floor/gauge.from_tick=40", "--ticks", "90",
                          "--plugin", test_module("wall_clock")};
    keep("a", gauge);
    std::filesystem::copy(test_module("stale_cache"), folder / "wall_clock.so");
    const Finished replayed = orrery({"replay", folder / "a.orrec"});
    EXPECT_EQ(replayed.status, 1);
    EXPECT_THAT(replayed.text("changed"), HasSubstr(R"(name = "stale_cache", how = "is new")"));
    EXPECT_EQ(member_of(replayed, "tick") + member_of(replayed, "table") +
                  member_of(replayed, "system") + member_of(replayed, "field"),
              R"(40"gauge""age"none)");
    EXPECT_THAT(member_of(replayed, "note"), HasSubstr("holds only hashes"));
}

TEST_F(Timeline, AMissingModuleAndAChangedAssetAreNamed) {
    folder.write("prop.glb", "first");
    keep("a", {"--set", "floor/model.file=prop.glb", "--plugin", test_module("stale_cache"),
               "--ticks", "5"});
    const Finished refused = orrery({"run", folder / "a.orsave"});
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.errors, HasSubstr("needs the module \"stale_cache\""));

    folder.write("prop.glb", "second");
    const Finished replayed =
        orrery({"replay", folder / "a.orrec", "--plugin", test_module("stale_cache")});
    EXPECT_EQ(replayed.status, 0) << replayed;
    EXPECT_EQ(replayed.text("changed"),
              R"([{ kind = "asset", name = "prop.glb", how = "has changed" }])");
    EXPECT_THAT(replayed.errors, HasSubstr("asset \"prop.glb\" has changed"));
}

TEST_F(Timeline, InputsMakeARecordingAGameplayTestOfTodaysScene) {
    const std::string script = folder.write(
        "script.toml", "plugins = ['balls']\nactions.spawn = []\n"
                       "input = [{ tick = 5, action = 'spawn' }, { tick = 9, action = 'spawn' }]");
    const std::string hash =
        orrery({"run", script, "--seed", "7", "--ticks", "30", "--record", folder / "a.orrec"})
            .text("hash");
    const std::string plain = folder.write("plain.toml", "plugins = ['balls']\nactions.spawn = []");
    EXPECT_EQ(orrery({"run", plain, "--inputs", folder / "a.orrec"}).text("hash"), hash);

    EXPECT_EQ(orrery({"run", plain, "--inputs", folder / "a.orrec", "--record", folder / "a.orrec",
                      "--assert", "tick < 3"})
                  .status,
              1);
    EXPECT_EQ(orrery({"replay", folder / "a.orrec"}).text("hash"), hash)
        << "a failed renewal leaves the baseline";

    orrery({"run", plain, "--seed", "7", "--ticks", "4", "--save", folder / "early.orsave"});
    EXPECT_EQ(orrery({"run", folder / "early.orsave", "--inputs", folder / "a.orrec"}).text("hash"),
              hash);

    const Finished renewed =
        orrery({"run", plain, "--set", "balls.count=1", "--inputs", folder / "a.orrec", "--record",
                folder / "a.orrec", "--expect", "entities == 21 and tick == 30"});
    EXPECT_EQ(renewed.status, 0) << renewed;
    EXPECT_EQ(orrery({"replay", folder / "a.orrec"}).text("hash"), renewed.text("hash"));
}

TEST_F(Timeline, ACrashNamesItsSystemAndTickAndLeavesARecordingUpToIt) {
    const std::string plugin = "--plugin=" + test_module("crashes");
    const Finished crashed =
        keep("a", {plugin, "--set", "floor/gauge.from_tick=43", "--junit", folder / "report.xml"});
    EXPECT_EQ(crashed.status, 3);
    EXPECT_THAT(crashed.errors, HasSubstr("tick 43: system crashes.dive crashed (SIGSEGV"));
    EXPECT_EQ(crashed.text("fault"), R"({ tick = 43, module = "crashes", system = "dive" })");

    const Finished replayed = orrery({"replay", folder / "a.orrec", plugin});
    EXPECT_EQ(replayed.status, 0) << replayed;
    EXPECT_EQ(replayed.text("tick"), "42");
    EXPECT_THAT(replayed.errors, HasSubstr("cut short after tick 42"));
    EXPECT_EQ(orrery({"replay", folder / "a.orrec", plugin, "--to", "43"}).status, 3);
    EXPECT_THAT(read_file(folder / "report.xml"), HasSubstr("crashes.dive crashed"));

    EXPECT_EQ(orrery({"verify", scene, plugin, "--set", "floor/gauge.from_tick=43", "--record",
                      folder / "v.orrec"})
                  .status,
              3);
    EXPECT_EQ(orrery({"info", folder / "v.orrec"}).text("tick"), "42");
}

TEST_F(Timeline, TheInputsOfARunThatFaultedRunIntoTheFault) {
    const Arguments faulty{"--plugin", test_module("writes_nan"), "--set",
                           "floor/gauge.from_tick=9"};
    EXPECT_EQ(keep("a", faulty).status, 3);
    Arguments again{"run", scene, "--inputs", folder / "a.orrec"};
    again.insert(again.end(), faulty.begin(), faulty.end());
    EXPECT_EQ(orrery(again).status, 3);
}

TEST_F(Timeline, AnEditDropsTheRestOfARecordingThatAHostPlays) {
    folder.write("stack.toml",
                 std::string(stack) + "input = [{ tick = 20, action = 'jump', hold = 99 }]");
    keep("a", {"--ticks", "30"});
    const PausedHost host({folder / "a.orrec"});
    host.ctl({"step", "30"});
    EXPECT_EQ(host.ctl({"query", "action"}).text("count"), "1");
    host.ctl({"seek", "10"});
    host.ctl({"set", "physics.substeps=2"});
    host.ctl({"step", "20"});
    EXPECT_EQ(host.ctl({"query", "action"}).text("count"), "0");
}

TEST_F(Timeline, AHostTakesOnTheActionsOfASaveAndWhyRefusesWhatNeverWas) {
    keep("a", {"--ticks", "5"});
    const PausedHost host({"balls"});
    host.ctl({"load", folder / "a.orsave"});
    EXPECT_EQ(host.ctl({"input", "jump=1"}).status, 0);
    EXPECT_THAT(host.ctl({"why", "hihg/transform"}).errors, HasSubstr("did you mean \"high\"?"));
}

TEST_F(Timeline, DiffOfTwoHostsBlamesACommandOnlyForWhatItWrote) {
    const PausedHost first({scene});
    const PausedHost second({scene});
    const auto culprit = [&](const std::string& table) {
        first.ctl({"seek", "0"});
        second.ctl({"seek", "0"});
        const Finished found =
            diff("grpc://" + first.address(), "grpc://" + second.address(), {"--only", table});
        return member_of(found, "tick") + member_of(found, "module") + member_of(found, "system");
    };
    first.ctl({"step", "5"});
    first.ctl({"set", "shot/velocity.linear.z=1"});
    EXPECT_EQ(culprit("velocity"), R"(6"journal""set")");
    EXPECT_EQ(culprit("transform"), R"(6"physics""step")");

    first.ctl({"step", "--systems", "1"});
    EXPECT_THAT(diff("grpc://" + first.address(), "grpc://" + second.address()).errors,
                HasSubstr("in the middle of tick 7"));
}

TEST_F(Timeline, AKilledHostLeavesARecordingOfAllThatItDid) {
    PausedHost host({scene, "--record", folder / "a.orrec"});
    host.ctl({"step", "30"});
    host.ctl({"set", "physics.gravity.x=3"});
    const std::string hash = host.ctl({"step", "30"}).text("hash");
    host.process().signal(SIGKILL);
    host.process().wait();
    EXPECT_EQ(orrery({"replay", folder / "a.orrec"}).text("hash"), hash);
    EXPECT_EQ(orrery({"info", folder / "a.orrec"}).text("whole"), "false");
}

TEST_F(Timeline, ASaveThatIsKilledOrRunsOutOfRoomLeavesTheEarlierFileWhole) {
    keep("a", {"--ticks", "5"});
    const std::string earlier = read_file(folder / "a.orsave");
    // A limit on the size of files kills the process in mid-write, or if that is ignored, fails the
    // write.
    for (const auto& [trap, status] : {std::pair("", 128 + SIGXFSZ), {"trap '' XFSZ; ", 2}}) {
        const Finished failed =
            run({"sh", "-c", std::string(trap) + R"(ulimit -f 1; exec "$0" run balls --save "$1")",
                 program("orrery"), folder / "a.orsave"});
        EXPECT_EQ(failed.status, status) << failed;
        EXPECT_EQ(read_file(folder / "a.orsave"), earlier);
    }
    EXPECT_THAT(orrery({"run", scene, "--record", "/dev/full"}).errors, HasSubstr("No space left"));
}

TEST_F(Timeline, DiffOfTwoSavesNamesTheFieldAndHonoursItsFilters) {
    keep("a", {"--ticks", "0"});
    keep("b", {"--ticks", "0", "--set", "high/collider.friction=0.51", "--set",
               "shot/velocity.linear.y=0.001"});
    EXPECT_EQ(diff("a.orsave", "a.orsave").status, 0);

    const Finished found = diff("a.orsave", "b.orsave", {"--only", "collider"});
    EXPECT_EQ(found.status, 1);
    EXPECT_EQ(member_of(found, "entity") + member_of(found, "field") + member_of(found, "a") +
                  member_of(found, "b"),
              R"("high""collider.friction"0.50.51)");
    EXPECT_EQ(member_of(diff("a.orsave", "b.orsave"), "others"), R"(["high/collider.friction"])");
    EXPECT_EQ(member_of(diff("a.orsave", "b.orsave", {"--tolerance", "0.005"}), "entity"),
              "\"high\"");
    EXPECT_EQ(diff("a.orsave", "b.orsave", {"--tolerance", "0.02"}).status, 0);
    EXPECT_EQ(
        diff("a.orsave", "b.orsave", {"--ignore", "shot/", "--ignore", "collider.friction"}).status,
        0);
    for (const char* misspelt : {"colider", "transform.pos", "hihg/"}) {
        EXPECT_THAT(diff("a.orsave", "b.orsave", {"--only", misspelt}).errors,
                    HasSubstr("neither side has anything"));
    }
    EXPECT_EQ(diff("a.orsave", "b.orsave", {"--only", "high/transform.position"}).status, 0);
}

TEST_F(Timeline, DiffOfTwoRecordingsFindsTheFirstTickAndWhoCausedIt) {
    keep("a", {"--ticks", "100"});
    folder.write("stack.toml", std::string(stack) + "input = [{ tick = 61, action = 'jump' }]");
    keep("b", {"--ticks", "100"});
    const Finished by_input = diff("a.orrec", "b.orrec");
    EXPECT_EQ(member_of(by_input, "tick") + member_of(by_input, "module") +
                  member_of(by_input, "table"),
              R"(61"journal""action")");
    EXPECT_EQ(diff("a.orrec", "b.orrec", {"--ignore", "action"}).status, 0);

    keep("c", {"--ticks", "100", "--set", "shot/collider.restitution=0.9"});
    const Finished by_impact = diff("b.orrec", "c.orrec", {"--only", "velocity"});
    EXPECT_EQ(member_of(by_impact, "system"), "\"step\"");
    EXPECT_NEAR(*by_impact.json("divergence").find("tick")->number(), 2.0 / 12 * 120, 1.5);
}

TEST_F(Timeline, DiffTakesARecordingToTheTickOfASaveOrAHost) {
    keep("long", {"--ticks", "100"});
    keep("short", {"--ticks", "37"});
    EXPECT_EQ(diff("long.orrec", "short.orsave").status, 0);

    const PausedHost host({scene});
    host.ctl({"step", "37"});
    EXPECT_EQ(diff("grpc://" + host.address(), "long.orrec").status, 0);
    host.ctl({"set", "low/body.linear_damping=1"});
    EXPECT_EQ(member_of(diff("short.orsave", "grpc://" + host.address()), "field"),
              "\"body.linear_damping\"");
    host.ctl({"resume"});
    EXPECT_EQ(
        member_of(diff("short.orsave", "grpc://" + host.address(), {"--only", "body"}), "entity"),
        "\"low\"");
}

TEST_F(Timeline, DiffStepsTwoPausedHostsToTheSystemAndFieldThatPartThem) {
    const Arguments arguments{scene, "--plugin", test_module("hidden_counter"), "--set",
                              "high/gauge.from_tick=55"};
    const PausedHost first(arguments);
    const PausedHost second(arguments);
    second.ctl({"step", "10"});
    const std::array sides{"grpc://" + first.address(), "grpc://" + second.address()};
    EXPECT_EQ(diff(sides[0], sides[1], {"--ticks", "5"}).text("tick"), "15");

    // A counter outside the tables remembers the ticks that a seek undoes.
    second.ctl({"seek", "0"});
    const Finished found = diff(sides[0], sides[1]);
    EXPECT_EQ(found.status, 1) << found;
    EXPECT_EQ(member_of(found, "tick") + member_of(found, "system") + member_of(found, "entity") +
                  member_of(found, "field") + member_of(found, "a") + member_of(found, "b"),
              R"(55"count""high""gauge.count"5570)");
    EXPECT_EQ(first.ctl({"set", "physics.substeps=2"}).status, 0)
        << "it is left at the end of a tick";
}

} // namespace
} // namespace orrery::test
