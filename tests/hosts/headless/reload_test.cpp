// Reloads and commands as their users meet them: through `--watch` and orrery-ctl.
#include "support/process.hpp"
#include "tests/services/engine/apiary.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <thread>

namespace orrery::test {
namespace {

using testing::HasSubstr;

class HiveHost : public testing::Test {
protected:
    [[nodiscard]] Finished ctl(Arguments arguments) const {
        return run_ctl(host.address(), std::move(arguments));
    }

    [[nodiscard]] double nectar_after_a_step() const {
        (void)ctl({"step"});
        return ctl({"call", "hive.count"}).json("values").find("nectar")->number().value();
    }

    [[nodiscard]] bool logs(const std::string& text) const {
        return eventually([&] { return host.errors().find(text) != std::string::npos; });
    }

    HiveFolder folder;
    Process host{{program("orrery"), "run", folder.write("hive.toml", hive_scene), "--watch",
                  "--paused", "--listen", "127.0.0.1:0", "--record", folder / "run.orrec"}};
};

TEST_F(HiveHost, WatchWaitsForTheCompilerToFinishAndThenReloads) {
    EXPECT_EQ(nectar_after_a_step(), 2);
    const std::string whole = read_file(test_module("hive_faster"));
    {
        std::ofstream linker(folder / "hive.so", std::ios::binary);
        linker << whole.substr(0, whole.size() / 2) << std::flush;
        std::this_thread::sleep_for(std::chrono::milliseconds(400));
        EXPECT_EQ(nectar_after_a_step(), 4);
        linker << whole.substr(whole.size() / 2);
    }
    ASSERT_TRUE(logs("reloaded hive at tick 2")) << host.errors();
    EXPECT_EQ(nectar_after_a_step(), 24);
    EXPECT_THAT(host.errors(), testing::Not(HasSubstr("error")));

    (void)ctl({"quit"});
    host.wait();
    const Finished replay = run_orrery({"replay", folder / "run.orrec"});
    EXPECT_EQ(replay.status, 1) << replay;
    EXPECT_THAT(replay.output, HasSubstr("\"hive\" was reloaded after tick 2"));
}

TEST_F(HiveHost, WatchReportsABadBuildOnceAndTakesTheNext) {
    EXPECT_EQ(nectar_after_a_step(), 2);
    folder.install("fails_to_start");
    ASSERT_TRUE(logs("nothing was reloaded: module \"hive\" failed to start: the bees have left"));
    EXPECT_EQ(nectar_after_a_step(), 4);
    std::this_thread::sleep_for(std::chrono::milliseconds(400));
    folder.install("reshaped");
    ASSERT_TRUE(logs("reloaded hive at tick 2"));
    EXPECT_EQ(host.errors().find("error"), host.errors().rfind("error"));
    EXPECT_THAT(ctl({"get", "maya/bee.stripes"}).text("values"), HasSubstr("3"));
}

TEST_F(HiveHost, CallsAndUnchangedReloadsLeaveARecordingThatReplays) {
    (void)ctl({"step", "10"});
    EXPECT_EQ(ctl({"call", "hive.feed", "bee=maya", "amount=5"}).status, 0);
    EXPECT_THAT(ctl({"reload", "input"}).text("restarted"), HasSubstr("hive"));
    EXPECT_EQ(nectar_after_a_step(), 27);
    EXPECT_EQ(ctl({"call", "hive.feed", "bee=nobody"}).status, 2);
    EXPECT_EQ(ctl({"reload", "state"}).status, 2);
    EXPECT_THAT(run({program("orrery-ctl"), "--connect", host.address(), "modules"}).output,
                testing::ContainsRegex("hive.feed bee=entity amount=100 +Gives a bee nectar"));

    (void)ctl({"quit"});
    host.wait();
    const Finished replay = run_orrery({"replay", folder / "run.orrec"});
    EXPECT_EQ(replay.status, 0) << replay;
}

} // namespace
} // namespace orrery::test
