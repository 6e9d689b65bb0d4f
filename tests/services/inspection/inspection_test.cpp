// Drives a real host with orrery-ctl.
#include "host.hpp"

#include "kernel/files.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <thread>

namespace orrery::test {
namespace {

using testing::HasSubstr;

TEST(Inspection, SteppingAPausedHostGivesTheHeadlessHash) {
    PausedHost host({"balls", "--seed", "42"});
    const Finished stepped = host.ctl({"step", "600"});
    EXPECT_EQ(
        stepped.text("hash"),
        run_orrery({"run", "balls", "--seed", "42", "--ticks", "600", "--json"}).text("hash"));
    EXPECT_EQ(stepped.text("paused"), "true");

    EXPECT_EQ(host.ctl({"quit"}).status, 0);
    const Finished ended = host.process().wait();
    EXPECT_EQ(ended.status, 0);
    EXPECT_EQ(ended.text("hash"), stepped.text("hash"));
}

TEST(Inspection, TheReplyToAStepComesAfterItsLastTick) {
    const PausedHost host({"balls", "--set", "balls.count=400"});
    EXPECT_EQ(host.ctl({"step", "1000"}).text("tick"), "1000");
    EXPECT_EQ(host.ctl({"query", "body"}).text("tick"), "1000");
    EXPECT_EQ(host.ctl({"step"}).text("tick"), "1001");
}

TEST(Inspection, ALongStepLetsOthersInAndAPauseEndsIt) {
    const PausedHost host({"balls"});
    Process stepping({program("orrery-ctl"), "--connect", host.address(), "step", "1000000000000"});
    EXPECT_TRUE(eventually([&] { return host.ctl({"status"}).text("tick") != "0"; }));
    const std::string tick = host.ctl({"pause"}).text("tick");
    EXPECT_THAT(stepping.wait().errors, HasSubstr("a pause ended the step at tick " + tick));
}

TEST(Inspection, ResumeRunsTheClockAndPauseStopsIt) {
    const PausedHost host({"balls"});
    EXPECT_EQ(host.ctl({"resume"}).text("paused"), "false");
    EXPECT_TRUE(eventually([&] { return host.ctl({"status"}).json("tick").number() > 5; }));
    const std::string tick = host.ctl({"pause"}).text("tick");
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    EXPECT_EQ(host.ctl({"status"}).text("tick"), tick);
}

TEST(Inspection, SettingAFloatToATableAStringOrNanIsRefusedAndChangesNothing) {
    const PausedHost host({"balls"});
    const std::string hash = host.ctl({"status"}).text("hash");
    for (const std::string value : {"{ a = 1 }", "soft", "nan"}) {
        const Finished refused =
            host.ctl({"set", "physics.substeps=2", "floor/collider.friction=" + value});
        EXPECT_EQ(refused.status, 2);
        EXPECT_THAT(refused.errors, HasSubstr("collider.friction must be a"));
        EXPECT_EQ(host.ctl({"status"}).text("hash"), hash);
    }
    EXPECT_NE(host.ctl({"set", "floor/collider.friction=0.7"}).text("hash"), hash);
    EXPECT_EQ(host.get("floor/collider.friction"), "0.7");
}

TEST(Inspection, EveryDigitOfA64BitValueSurvivesJson) {
    const PausedHost host(
        {"balls", "--seed", "18446744073709551557", "--plugin", test_module("writes_nan")});
    EXPECT_EQ(host.get("clock.seed"), "\"18446744073709551557\"");
    host.ctl({"set", "floor/gauge.count=9007199254740993"});
    EXPECT_EQ(host.get("floor/gauge.count"), "\"9007199254740993\"");
}

TEST(Inspection, AQueryFiltersAndComesInPages) {
    const PausedHost host({"balls", "--set", "balls.count=2500"});
    EXPECT_EQ(host.ctl({"query", "body", "collider"}).text("count"), "2500");
    EXPECT_EQ(host.ctl({"query", "body", "--limit", "7"}).text("count"), "7");

    const Value rows = host.ctl({"query", "collider", "--where",
                                 "collider.shape == 'box' and model.color.r > 0.5"})
                           .json("rows");
    ASSERT_EQ(rows.as<Value::List>()->size(), 1);
    EXPECT_THAT(to_text(rows), HasSubstr(R"(entity = "0v1", name = "floor")"));
    EXPECT_THAT(host.ctl({"query", "colider"}).errors, HasSubstr("did you mean \"collider\"?"));
}

TEST(Inspection, AFaultUndoesItsTickAndTheHostLivesOn) {
    const PausedHost host(
        {"balls", "--plugin", test_module("writes_nan"), "--set", "floor/gauge.from_tick=8"});
    const Finished stepped = host.ctl({"step", "20"});
    EXPECT_EQ(stepped.status, 3);
    EXPECT_THAT(stepped.errors, HasSubstr("tick 8: system writes_nan.average"));
    EXPECT_EQ(host.ctl({"status"}).text("tick"), "7");
}

TEST(Listening, APortInUseIsRefused) {
    const PausedHost host({"balls"});
    const Finished second = run_orrery({"run", "balls", "--listen", host.address()});
    EXPECT_EQ(second.status, 2);
    EXPECT_THAT(second.errors, HasSubstr("--listen: " + host.address() + " is in use"));
}

TEST(Listening, AnAddressThatOtherMachinesCouldReachIsRefusedWithoutTlsAndAToken) {
    const TemporaryFolder folder;
    const std::string token = "--token-file=" + folder.write("token", "secret");
    const std::string certificate = "--tls-cert=" + folder.write("certificate", "");
    const std::string key = "--tls-key=" + folder.write("key", "");
    for (Arguments arguments : std::vector<Arguments>{{}, {token}, {certificate, key}}) {
        arguments.insert(arguments.begin(),
                         {"run", "balls", "--ticks", "0", "--listen", "0.0.0.0:0"});
        const Finished refused = run_orrery(arguments);
        EXPECT_EQ(refused.status, 2);
        EXPECT_THAT(refused.errors, HasSubstr("it needs --tls-cert, --tls-key and --token-file"));
    }
}

TEST(Listening, ALiveSocketIsRefusedAndADeadOneReused) {
    const TemporaryFolder folder;
    const std::string address = "unix:" + folder / "socket";
    const Arguments command{program("orrery"), "run",         "balls",           "--listen",
                            address,           "--addr-file", folder / "address"};
    Process first(command);
    EXPECT_EQ(first.address(), address);
    EXPECT_EQ(read_file(folder / "address"), address + '\n');

    const Finished second = run(command);
    EXPECT_EQ(second.status, 2);
    EXPECT_THAT(second.errors, HasSubstr("is in use"));
    EXPECT_EQ(run_ctl(address, {"status"}).status, 0);

    first.signal(SIGKILL);
    first.wait();
    EXPECT_EQ(run_ctl(address, {"status"}).status, 4);
    const Process third(command);
    EXPECT_EQ(run_ctl(third.address(), {"status"}).status, 0);
}

TEST(Listening, SigtermStopsTheModulesInReverse) {
    PausedHost host({"balls", "--verbose"});
    host.process().signal(SIGTERM);
    const Finished ended = host.process().wait();
    EXPECT_EQ(ended.status, 0);
    EXPECT_THAT(ended.errors, HasSubstr("physics: stopped\nballs: stopped\ninput: "
                                        "stopped\nanimation: stopped\nstate: stopped\n"));
}

} // namespace
} // namespace orrery::test
