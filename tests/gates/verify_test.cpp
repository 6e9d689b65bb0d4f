// `orrery verify` on sound plugins and on faulty ones.
#include "engine/module_search.hpp"
#include "support/process.hpp"
#include "support/sanitizer.hpp"

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

using testing::HasSubstr;

/// Runs a command on a built-in scene. The large ones are shrunk, to be quick.
Finished run_built_in(const std::string& command, const std::string& scene) {
    std::vector<std::string> arguments{command, scene, "--json"};
    if (read_file(find_scene(scene)).find("[settings.physics_benchmark]") != std::string::npos) {
        for (const std::string field : {"columns", "rows", "layers"}) {
            arguments.insert(arguments.end(), {"--set", "physics_benchmark." + field + "=3"});
        }
    }
    if (scene == "terrain") {
        arguments.insert(arguments.end(), {"--set", "walker/observer.reach=40"});
    }
    if (scene == "boids") {
        arguments.insert(arguments.end(), {"--set", "swarm.count=2000"});
    }
    return run_orrery(arguments);
}

TEST(Verify, PassesEveryBuiltInSceneWithTheHashOfAPlainRun) {
    ASSERT_THAT(built_in_scenes(), testing::Contains("balls"));
    for (const std::string& scene : built_in_scenes()) {
        const Finished verified = run_built_in("verify", scene);
        EXPECT_EQ(verified.status, 0) << verified;
        EXPECT_EQ(verified.text("gates"),
                  "{ second_run = true, threads = true, save_load = true, rollback = true, "
                  "derived = true, access = true, finite = true }");
        EXPECT_EQ(verified.text("hash"), run_built_in("run", scene).text("hash"));
    }
}

TEST(Verify, PassesSoundPluginsThroughInputSpawnsAndSleep) {
    const TemporaryFolder folder;
    const std::string scene = folder.write("scene.toml", read_file(find_scene("balls")) + R"(
        [[entity]]
        transform.position = [0, 0.3, 0]
        collider = { shape = "box", half_extents = [2, 0.3, 0.1] }
        spin = {}
        [[input]]
        tick = 100
        action = "spawn"
        [[input]]
        tick = 900
        action = "spawn"
    )");
    const Finished verified =
        run_orrery({"verify", scene, "--ticks", "1500", "--record", folder / "pass.orrec"});
    EXPECT_EQ(verified.status, 0) << verified;
    EXPECT_THAT(verified.output, HasSubstr("tick 1500  entities 70"));
    EXPECT_EQ(run_orrery({"replay", folder / "pass.orrec"}).status, 0);
}

struct Culprit {
    std::string module;
    std::string system;
    std::string field;
    std::string gate; ///< One that must fail.

    friend std::ostream& operator<<(std::ostream& stream, const Culprit& culprit) {
        return stream << culprit.module;
    }
};

class Blame : public testing::TestWithParam<Culprit> {
protected:
    /// Of `count` entities, only the one named "victim" goes wrong.
    Finished verify(const std::string& module, int count, int from_tick) {
        std::string scene;
        for (int i = 0; i < count; ++i) {
            scene += i == count * 7 / 10 ? "[[entity]]\nname = 'victim'\ngauge.from_tick = " +
                                               std::to_string(from_tick) + '\n'
                                         : "[[entity]]\ngauge.from_tick = 1000000\n";
        }
        return run_orrery({"verify", folder.write("scene.toml", scene), "--plugin",
                           test_module(module), "--json", "--ticks", std::to_string(from_tick + 20),
                           "--record", recording});
    }

    static std::string blame_in(const Finished& finished,
                                const std::string& member = "divergence") {
        std::string text;
        for (const char* key : {"tick", "module", "system", "entity", "field"}) {
            text += to_text(*finished.json(member).find(key)) + ' ';
        }
        return text;
    }

    TemporaryFolder folder;
    std::string recording = folder / "failure.orrec";
};

TEST_P(Blame, NamesTheFirstTickModuleSystemEntityAndField) {
    reuse_freed_memory();
    const Culprit& culprit = GetParam();
    const Finished verified = verify(culprit.module, 200, 37);
    EXPECT_EQ(verified.status, 1) << verified;
    EXPECT_EQ(blame_in(verified), "37 \"" + culprit.module + "\" \"" + culprit.system +
                                      "\" \"victim\" \"gauge." + culprit.field + "\" ");
    EXPECT_THAT(verified.text("gates"), HasSubstr(culprit.gate + " = false"));
    EXPECT_EQ(verified.text("recording"), recording);
}

INSTANTIATE_TEST_SUITE_P(Faulty, Blame,
                         testing::Values(Culprit{"hidden_counter", "count", "count", "rollback"},
                                         Culprit{"wall_clock", "stamp", "count", "second_run"},
                                         Culprit{"pointer_order", "walk", "count", "second_run"},
                                         Culprit{"thread_sum", "sum", "level", "threads"},
                                         Culprit{"stale_cache", "age", "count", "derived"},
                                         Culprit{"writes_nan", "average", "level", "finite"},
                                         Culprit{"undeclared_write", "meddle", "count", "access"},
                                         Culprit{"casts_const_away", "cheat", "count", "access"}),
                         [](const auto& instance) { return instance.param.module; });

TEST_F(Blame, FindsOneEntityOfTenThousandAtTickFourThousand) {
    const Finished verified = verify("hidden_counter", 10000, 4000);
    EXPECT_EQ(blame_in(verified), R"(4000 "hidden_counter" "count" "victim" "gauge.count" )");
    EXPECT_EQ(to_text(*verified.json("divergence").find("a")), "4000");
    EXPECT_EQ(verified.text("gates"),
              "{ second_run = true, threads = true, save_load = false, rollback = false, "
              "derived = true, access = true, finite = true }");
}

TEST_F(Blame, LeavesARecordingThatShowsADifference) {
    const Finished verified = verify("stale_cache", 200, 37);
    const Finished replayed =
        run_orrery({"replay", recording, "--plugin", test_module("stale_cache"), "--json"});
    ASSERT_EQ(replayed.status, 1) << replayed;
    EXPECT_EQ(blame_in(replayed), blame_in(verified));
}

TEST_F(Blame, LeavesARecordingThatShowsAFault) {
    const Finished verified = verify("writes_nan", 200, 37);
    const Finished replayed =
        run_orrery({"replay", recording, "--plugin", test_module("writes_nan"), "--json"});
    EXPECT_EQ(replayed.status, 3) << replayed;
    EXPECT_EQ(blame_in(replayed, "fault"), blame_in(verified));
}

} // namespace
} // namespace orrery::test
