// Matches between real processes, on loopback.
#include "relay.hpp"
#include "tug_scene.hpp"

#include "reflection/value.hpp"
#include "support/process.hpp"
#include "support/sanitizer.hpp"

#include <orrery/embed.hpp>

#include <gmock/gmock.h>

#include <csignal>
#include <iostream>
#include <list>

namespace orrery::test {
namespace {

using testing::HasSubstr;

class Processes : public testing::Test {
protected:
    void write_scene(std::uint32_t players, std::uint64_t last_tick, const std::string& more = "") {
        folder.write("tug.toml", tug_scene(500) + restless_players(players, last_tick) + more);
        ticks = std::to_string(last_tick);
    }

    [[nodiscard]] Arguments command(Arguments more) const {
        more.insert(more.begin(), {program("orrery"), "run", scene, "--json", "--threads", "1",
                                   "--ticks", ticks, "--net-timeout", "60"});
        return more;
    }

    /// Returns its address.
    std::string host(Arguments more, const std::string& address = "127.0.0.1:0") {
        const std::string file = folder / "address";
        more.insert(more.end(), {"--net-host", address, "--net-addr-file", file});
        peers.emplace_back(command(more));
        EXPECT_TRUE(eventually([&] { return std::filesystem::exists(file); }))
            << peers.back().errors();
        const std::string line = read_file(file);
        return line.substr(0, line.size() - 1);
    }

    void join(const std::string& address, Arguments more = {}, const Arguments& environment = {}) {
        more.insert(more.end(), {"--net-join", address});
        peers.emplace_back(command(more), environment);
    }

    [[nodiscard]] std::string local_hash() const { return run(command({})).text("hash"); }

    void play_through_relays(std::uint32_t players) {
        write_scene(players, 10000);
        const std::string address = host({"--players", std::to_string(players), "--input-delay",
                                          "2", "--rollback-window", "200"});
        std::list<Relay> relays;
        for (std::uint32_t guest = 1; guest < players; ++guest) {
            join(relays.emplace_back(address).address());
        }

        const std::string hash = local_hash();
        double rollbacks = 0;
        for (Process& peer : peers) {
            const Finished finished = peer.wait();
            ASSERT_EQ(finished.status, 0) << finished;
            EXPECT_EQ(finished.text("tick"), "10000");
            EXPECT_EQ(finished.text("hash"), hash);
            rollbacks += *finished.json("match").find("rollbacks")->number();
            std::cout << finished.text("match") << '\n';
        }
        // Slower peers take more packets at a time, and make fewer, longer rollbacks.
        EXPECT_GT(rollbacks, is_sanitized() ? 100 : 1000);
        for (const Relay& relay : relays) {
            EXPECT_NEAR(static_cast<double>(relay.lost) / relay.taken, 0.1, 0.04);
            EXPECT_GT(relay.overtaken, 100);
        }
    }

    TemporaryFolder folder;
    std::string scene = folder / "tug.toml";
    std::string ticks;
    std::list<Process> peers;
};

TEST_F(Processes, TwoEndOnTheHashOfALocalRunThroughABadNetwork) {
    play_through_relays(2);
}

TEST_F(Processes, FourEndOnTheHashOfALocalRunThroughABadNetwork) {
    play_through_relays(4);
}

TEST_F(Processes, AFaultPlantedInOnePeerIsReportedAtItsFirstTickAndField) {
    write_scene(2, 10000);
    const Relay relay(host({"--net-reports", folder.path()}));
    join(relay.address(), {}, {"TUG_MISCOUNTS_AT=437"});
    const Finished hosted = peers.front().wait();
    const Finished joined = peers.back().wait();
    const std::string report = folder / "mismatch-437.ormis";
    EXPECT_EQ(hosted.status, 1) << hosted;
    EXPECT_THAT(hosted.errors, HasSubstr("player 1 differs from the host at tick 437"));
    EXPECT_THAT(hosted.errors, HasSubstr(report));
    EXPECT_NE(joined.status, 0) << joined;

    std::filesystem::remove(scene);
    const Finished diff = run_orrery({"diff", report, "--json"});
    ASSERT_EQ(diff.status, 1) << diff;
    const Value divergence = diff.json("divergence");
    EXPECT_EQ(divergence.find("tick")->number(), 437);
    EXPECT_EQ(*divergence.find("entity")->as<std::string>(), "puck1");
    EXPECT_EQ(*divergence.find("field")->as<std::string>(), "puck.tally");

    const Finished info = run_orrery({"info", report, "--json"});
    EXPECT_EQ(info.text("kind"), "mismatch") << info;
    EXPECT_THAT(info.text("peers"), testing::ContainsRegex("the host.*Orrery .*player 1.*Orrery "));
    EXPECT_THAT(info.text("rollbacks"), testing::ContainsRegex("the host.*push.*player 1.*push"));

    const std::string bytes = read_file(report);
    const std::string cut = folder.write("cut.ormis", bytes.substr(0, bytes.size() / 2));
    EXPECT_THAT(run_orrery({"diff", cut}).errors, HasSubstr("cut short"));
}

TEST_F(Processes, RecordingsSavesAndPrintedHashesHaveConfirmedTicksOnly) {
    write_scene(2, 600);
    const auto results = [&](const std::string& name) {
        return Arguments{"--record",     folder / (name + ".orrec"),
                         "--save",       folder / (name + ".orsave"),
                         "--hash-every", "1",
                         "--net-sim",    "delay=30ms,jitter=10ms,loss=10%"};
    };
    join(host(results("host")), results("guest"));
    const std::string local = run(command(results("local"))).output;
    const auto lines = [](const std::string& output) {
        return output.substr(0, output.rfind('\n', output.size() - 2));
    };
    for (Process& peer : peers) {
        const Finished finished = peer.wait();
        EXPECT_EQ(lines(finished.output), lines(local));
        EXPECT_THAT(finished.output, testing::ContainsRegex("\"rollbacks\": ?[1-9]"));
    }
    for (const std::string name : {"host", "guest"}) {
        const std::string recording = folder / (name + ".orrec");
        const Finished replay =
            run_orrery({"replay", recording, "--plugin", test_module("tug"), "--json"});
        EXPECT_EQ(replay.status, 0) << replay;
        EXPECT_EQ(replay.text("tick"), "600");
        EXPECT_EQ(run(command({"--inputs", recording})).text("hash"), replay.text("hash"));
        EXPECT_EQ(run_orrery({"diff", folder / (name + ".orsave"), folder / "local.orsave"}).status,
                  0);
    }
}

TEST_F(Processes, AnAssertionIgnoresGuessesAndEndsTheMatchAtItsTick) {
    write_scene(0, 0, press(50, "push", 1, 1, 50));
    ticks = "1000";
    join(host({"--assert", "tick < 100 or puck1/puck.push == 0", "--assert", "tick < 300"}),
         {"--net-sim", "delay=50ms"});
    const Finished hosted = peers.front().wait();
    EXPECT_EQ(hosted.status, 1);
    EXPECT_EQ(hosted.text("tick"), "300") << hosted;
    const Finished joined = peers.back().wait();
    EXPECT_EQ(joined.status, 4);
    EXPECT_THAT(joined.errors, HasSubstr("the host has left at tick 300"));
}

TEST_F(Processes, AFaultOfTheGameEndsBothAsItEndsARunAndIsRecorded) {
    write_scene(2, 300, press(100, "dare", 0, 1, 1));
    join(host({"--record", folder / "run.orrec"}));
    for (Process& peer : peers) {
        const Finished finished = peer.wait();
        EXPECT_EQ(finished.status, 3) << finished;
        EXPECT_EQ(finished.json("fault").find("tick")->number(), 100);
    }
    const Finished replay =
        run_orrery({"replay", folder / "run.orrec", "--plugin", test_module("tug")});
    EXPECT_THAT(replay.errors + replay.output, HasSubstr("dared with no guard"));
}

TEST_F(Processes, APluginCanBeTheTransportAndChangesNoHash) {
    write_scene(2, 300);
    const Arguments plugin{"--plugin", test_module("mail_slot")};
    join(host(plugin, folder / "mail"), plugin);
    for (Process& peer : peers) {
        const Finished finished = peer.wait();
        EXPECT_EQ(finished.status, 0) << finished;
        EXPECT_EQ(finished.text("hash"), local_hash());
    }
}

TEST_F(Processes, TheInspectorCanLookAndPlayButNotSteerOrEdit) {
    write_scene(0, 0);
    ticks = "1000000";
    join(host({}), {"--listen", "127.0.0.1:0"});
    const std::string guest = peers.back().address();
    for (const Arguments& verb : std::vector<Arguments>{{"pause"},
                                                        {"step"},
                                                        {"seek", "0"},
                                                        {"speed", "2"},
                                                        {"set", "puck0/puck.tally=1"},
                                                        {"reload", "tug"},
                                                        {"why", "puck0/puck.tally"}}) {
        const Finished finished = run_ctl(guest, verb);
        EXPECT_THAT(finished.errors + finished.output, HasSubstr("a match is under way"))
            << verb[0];
    }
    EXPECT_EQ(run_ctl(guest, {"input", "push=0.5"}).status, 0);
    EXPECT_TRUE(eventually([&] {
        return run_ctl(guest, {"get", "puck1/puck.push"}).text("values").find("0.5") !=
               std::string::npos;
    }));

    peers.front().signal(SIGTERM);
    EXPECT_THAT(peers.back().wait().errors, HasSubstr("the host has left"));
}

TEST_F(Processes, AnEmbeddedEngineHostsAProcess) {
    write_scene(2, 300);
    embed::Engine engine({.scene = scene, .threads = 1});
    engine.record(folder / "run.orrec");
    engine.host({.address = "127.0.0.1:0", .last_tick = 300, .timeout = std::chrono::seconds(60)});
    join(std::string(view(engine.net_status().address)));
    EXPECT_THROW(engine.step(), Error);

    std::uint32_t made = 0;
    while (engine.net_status().state != ORR_NET_OFFLINE &&
           peers.back().errors().find("error") == std::string::npos) {
        made += engine.advance(std::chrono::milliseconds(4)).ticks;
        std::this_thread::sleep_for(std::chrono::milliseconds(4));
    }
    EXPECT_EQ(made, 300U);
    EXPECT_EQ(hash_text(engine.hash()), local_hash());
    engine.end_recording();
    EXPECT_EQ(run_orrery({"info", folder / "run.orrec", "--json"}).text("hash"), local_hash());
    EXPECT_EQ(peers.back().wait().text("hash"), local_hash());
}

TEST_F(Processes, BadOptionsAreNamed) {
    write_scene(0, 1);
    const std::vector<std::pair<Arguments, std::string>> cases{
        {{"--net-host", "7451"}, "must be HOST:PORT"},
        {{"--net-join", "127.0.0.1:0"}, "has port 0"},
        {{"--net-host", "127.0.0.1:0", "--players", "5"}, "--players"},
        {{"--net-host", "127.0.0.1:0", "--spectate"}, "--spectate"},
        {{"--net-host", host({})}, "Address already in use"},
        {{"--net-sim", "loss=1"}, "--net-sim: \"loss=1\""}};
    for (const auto& [arguments, cause] : cases) {
        const Finished finished = run(command(arguments));
        EXPECT_EQ(finished.status, 2) << finished;
        EXPECT_THAT(finished.errors, HasSubstr(cause));
    }
}

} // namespace
} // namespace orrery::test
