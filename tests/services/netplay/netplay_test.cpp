// The protocol, with real engines in one process, on a fake network and clock.
#include "fake_network.hpp"
#include "tug_scene.hpp"

#include "kernel/clock.hpp"
#include "netplay/handshake.hpp"
#include "netplay/local_input.hpp"
#include "netplay/mismatch_report.hpp"
#include "netplay/netplay.hpp"
#include "support/test_engine.hpp"

#include <orrery/input.hpp>

#include <gmock/gmock.h>

#include <cmath>
#include <list>

namespace orrery::test {
namespace {

using namespace std::chrono_literals;
using netplay::read_packet;
using testing::AllOf;
using testing::HasSubstr;
namespace wire = netplay::wire;

constexpr std::uint32_t rate = 100;
constexpr auto frame = 5ms;
constexpr orr_endpoint the_host = 1;
constexpr orr_endpoint first_guest = 2;

struct Peer {
    Peer(EngineOptions options, FakeNetwork& network, const NetSettings& settings)
        : engine(offer.in(std::move(options))),
          netplay(offer, engine, settings, [&network] { return network.now; }) {
        netplay.events().confirmed = [this] {
            hashes[engine.tick()] = engine.hash();
            return true;
        };
        netplay.events().ended = [this](const MatchEnd& how) { end = how; };
    }

    void play(std::optional<std::uint64_t> last_tick) {
        netplay.serve();
        if (netplay.online()) {
            const auto elapsed =
                std::chrono::round<Clock::Duration>(frame * speed * netplay.pace());
            stalls += netplay.play(clock.advance(elapsed), last_tick) ? 0 : 1;
        }
    }

    [[nodiscard]] double number(std::string_view path) const { return number_at(engine, path); }
    [[nodiscard]] const orr_input& input() const { return *engine.find<orr_input>(); }
    void hold_key(float value) const { input().feed(&input(), to_abi("key:d"), 0, value); }

    NetOffer offer;
    Engine engine;
    Netplay netplay;
    Clock clock{rate};
    double speed = 1;
    int stalls = 0;
    std::map<std::uint64_t, std::uint64_t> hashes; ///< Of the confirmed ticks.
    std::optional<MatchEnd> end;
};

class Match : public testing::Test {
protected:
    Peer& add(EngineOptions options) {
        options.interfaces.emplace(ORR_TRANSPORT_ID, &network.abi);
        options.log = [](LogLevel, std::string_view, std::string_view) {};
        return peers.emplace_back(std::move(options), network, settings);
    }

    Peer& host(std::uint32_t players = 2) { return host(options_for(scene), players); }
    Peer& host(EngineOptions options, std::uint32_t players = 2) {
        add(std::move(options)).netplay.host("here", players);
        return peers.back();
    }

    Peer& join() { return join(options_for(scene)); }
    Peer& join(EngineOptions options) {
        add(std::move(options)).netplay.join("here");
        return peers.back();
    }

    void run_for(std::chrono::milliseconds time) {
        for (; time > 0ms; time -= frame) {
            network.now += frame;
            for (Peer& peer : peers) {
                peer.play(last_tick);
            }
        }
    }

    void run_to_the_end() {
        const auto is_online = [](const Peer& peer) { return peer.netplay.online(); };
        for (int i = 0; i < 600 && std::ranges::any_of(peers, is_online); ++i) {
            run_for(100ms);
        }
        ASSERT_TRUE(std::ranges::none_of(peers, is_online));
    }

    /// Every tick that the peer confirmed is that of a run with no network.
    void expect_local_hashes(const Peer& peer) const {
        Engine local(options_for(scene));
        for (const auto& [tick, hash] : peer.hashes) {
            step(local, tick - local.tick());
            ASSERT_EQ(hash, local.hash()) << "at tick " << tick;
        }
    }

    /// An update that the host would take from the first guest, with a stream of one change.
    static wire::Packet forged(std::uint32_t player, std::uint64_t after, std::uint32_t count,
                               std::uint32_t action, float value) {
        wire::Packet packet;
        packet.mutable_update()->mutable_known()->Resize(2, 0);
        wire::Update::Stream& stream = *packet.mutable_update()->add_streams();
        stream.set_player(player);
        stream.set_after(after);
        stream.set_count(count);
        stream.add_offsets(count - 1);
        stream.add_actions(action);
        stream.add_values(value);
        return packet;
    }

    TemporaryFolder folder;
    std::string scene = tug_scene(rate);
    NetSettings settings{.sim = {40ms, 15ms, 0.1}, .report_folder = folder.path()};
    std::optional<std::uint64_t> last_tick;
    FakeNetwork network;
    std::list<Peer> peers;
};

TEST_F(Match, FourPlayersAndASpectatorConfirmTheTicksOfALocalRun) {
    scene += restless_players(4, 500);
    last_tick = 500;
    host(4);
    for (int guest = 0; guest < 4; ++guest) {
        join();
    }
    run_to_the_end();
    int spectators = 0;
    for (const Peer& peer : peers) {
        EXPECT_EQ(peer.end->message, "");
        EXPECT_EQ(peer.engine.tick(), 500U);
        EXPECT_EQ(peer.netplay.counts().dropped_packets, 0U);
        expect_local_hashes(peer);
        spectators += peer.netplay.counts().rollbacks == 0 ? 1 : 0;
    }
    EXPECT_EQ(spectators, 1);
    EXPECT_EQ(peers.front().hashes.size(), 500U);
}

TEST_F(Match, ADeviceDrivesTheLocalSeatAfterTheInputDelay) {
    settings.input_delay = 7;
    const Peer& first = host();
    const Peer& second = join();
    run_for(2s);
    const std::uint64_t pressed_after = second.engine.tick();
    second.hold_key(1);
    run_for(1s);
    const auto entries = first.engine.journal().entries();
    const auto& change = std::get<SetAction>(entries.back().command);
    EXPECT_EQ(entries.back().tick, pressed_after + 1 + 7);
    EXPECT_EQ(change.player, 1U);
    EXPECT_EQ(first.number("puck1/puck.push"), 1);
    EXPECT_EQ(first.number("puck0/puck.push"), 0);
    EXPECT_EQ(second.netplay.status().local_player, 1U);
    EXPECT_NEAR(second.netplay.status().ping_seconds, 0.08, 0.02);
}

TEST_F(Match, AKeyHeldFromBeforeGoesToTheSeatAndComesBackAfterwards) {
    const Peer& first = host();
    Peer& second = add(options_for(scene));
    second.hold_key(1);
    step(second.engine, 3);
    second.netplay.join("here");
    run_for(2s);
    EXPECT_EQ(first.number("puck1/puck.push"), 1);
    EXPECT_EQ(first.number("puck0/puck.push"), 0);

    second.netplay.leave();
    second.netplay.resume_offline();
    second.engine.step();
    EXPECT_EQ(second.number("puck0/puck.push"), 1);
    EXPECT_EQ(second.number("puck1/puck.push"), 0);
}

TEST_F(Match, AGuestWhoHostsAtOnceHoldsNoneOfItsLastHostsKeys) {
    const Peer& first = host();
    Peer& second = join();
    first.hold_key(1);
    run_for(2s);
    ASSERT_EQ(second.number("puck0/puck.push"), 1);

    second.netplay.leave();
    second.netplay.resume_offline();
    EXPECT_EQ(netplay::LocalInput(second.engine, true).held().at("push"), 0);
}

TEST_F(Match, APlayerWhoVanishesIsDroppedOnOneTickWithItsKeysReleased) {
    last_tick = 400;
    const Peer& first = host(3);
    const Peer& vanishing = join();
    run_for(1s);
    const Peer& third = join();
    vanishing.hold_key(1);
    run_for(2s);
    ASSERT_EQ(third.number("puck1/puck.push"), 1);
    network.cut = {first_guest};
    run_to_the_end();

    EXPECT_EQ(vanishing.end->outcome, Outcome::unreachable);
    EXPECT_EQ(first.end->message + third.end->message, "");
    EXPECT_EQ(first.hashes, third.hashes);
    EXPECT_EQ(third.number("puck1/puck.push"), 0);
    EXPECT_EQ(third.number("puck2/puck.ticks_connected"), 400);
    EXPECT_THAT(third.number("puck1/puck.ticks_connected"),
                AllOf(testing::Gt(50), testing::Lt(220)));
}

TEST_F(Match, APlayerWhoTalksAndGivesNoInputIsDropped) {
    const Peer& first = host();
    Peer& idler = join();
    run_for(1s);
    idler.speed = 0;
    run_for(7s);
    ASSERT_TRUE(idler.end);
    EXPECT_THAT(idler.end->message, HasSubstr("player 1 cannot keep up"));
    EXPECT_GT(first.engine.tick(), 200U);
}

TEST_F(Match, ALateGuestTakesTheFreeSeatAndTheNextWatches) {
    scene += restless_players(1, 900);
    last_tick = 900;
    const Peer& first = host();
    Peer& early = join();
    run_for(2s);
    early.netplay.leave();
    run_for(1s);
    const Peer& late = join();
    late.hold_key(1);
    run_for(2s);
    const Peer& watcher = join();
    watcher.hold_key(1);
    run_for(2s);
    EXPECT_EQ(late.netplay.status().state, ORR_NET_PLAYING);
    EXPECT_EQ(watcher.netplay.status().state, ORR_NET_WATCHING);
    EXPECT_EQ(watcher.netplay.status().connected, 2U);
    run_to_the_end();

    EXPECT_GT(late.hashes.begin()->first, 200U);
    EXPECT_EQ(first.number("puck1/puck.push"), 1);
    for (const Peer* peer : {&late, &watcher}) {
        EXPECT_EQ(peer->engine.tick(), 900U);
        EXPECT_EQ(peer->engine.hash(), first.engine.hash());
    }
}

TEST_F(Match, WhenTheHostLeavesItsGuestsGoOfflineOnItsTicks) {
    scene += restless_players(3, 300);
    Peer& first = host(3);
    join();
    join();
    run_for(3s);
    first.netplay.leave();
    run_to_the_end();
    for (const Peer* guest : {&*std::next(peers.begin()), &peers.back()}) {
        EXPECT_THAT(guest->end->message, HasSubstr("the host has left"));
        EXPECT_EQ(guest->hashes.at(first.engine.tick()), first.engine.hash());
        EXPECT_EQ(guest->hashes.rbegin()->second, guest->engine.hash());
        EXPECT_EQ(guest->engine.tick(), first.engine.tick());
    }
}

TEST_F(Match, AGuestWhoHasInputBeforeTheHostConfirmsNoTickThatTheHostHasNot) {
    settings.sim = {};
    settings.input_delay = 20;
    Peer& slow = host();
    const Peer& guest = join();
    run_for(1s);
    slow.speed = 0;
    run_for(1s);
    ASSERT_GT(guest.engine.tick(), slow.engine.tick() + 10);
    slow.netplay.leave();
    run_to_the_end();
    EXPECT_EQ(guest.hashes, slow.hashes);
    EXPECT_EQ(guest.engine.hash(), slow.engine.hash());
}

TEST_F(Match, ForgettingTheConfirmedCommandsKeepsTheJournalShortAndChangesNoTick) {
    scene += restless_players(2, 500);
    last_tick = 500;
    Peer& first = host();
    join();
    for (int turn = 0; turn < 800; ++turn) {
        run_for(frame);
        first.netplay.forget_commands();
        ASSERT_LT(first.engine.journal().entries().size(), 40U);
    }
    EXPECT_GT(first.engine.journal().size(), 100U);
    EXPECT_GT(first.netplay.counts().rollbacks, 20U);
    expect_local_hashes(first);
}

TEST_F(Match, TheSeventeenthGuestIsToldThatItIsFull) {
    settings.sim = {};
    host();
    for (orr_endpoint stranger = 100; stranger < 116; ++stranger) {
        network.deliver(stranger, the_host, "", ORR_PEER_CONNECTED);
    }
    const Peer& late = join();
    run_for(100ms);
    ASSERT_TRUE(late.end);
    EXPECT_EQ(late.end->message, "the match is full, with its 16 guests");
}

TEST_F(Match, APeerWithAFastClockSlowsDownAndNeverStalls) {
    settings.sim.loss = 0;
    Peer& fast = host();
    const Peer& other = join();
    fast.speed = 1.1;
    run_for(2s);
    fast.stalls = 0;
    const std::uint64_t before = other.engine.tick();
    run_for(20s);
    EXPECT_EQ(fast.stalls, 0);
    EXPECT_NEAR(fast.netplay.pace(), 1 / 1.1, 0.04);
    EXPECT_GE(other.engine.tick() - before, 1990U);
}

TEST_F(Match, PredictsNoFurtherThanTheWindow) {
    settings.window = 12;
    const Peer& first = host();
    join();
    run_for(2s);
    network.cut = {first_guest};
    run_for(1s);
    EXPECT_EQ(first.engine.tick(), first.hashes.rbegin()->first + 12);
}

TEST_F(Match, ObserveHearsOfEachTickOnceAsNew) {
    std::map<std::uint32_t, std::uint64_t> arrivals;
    const InlineModule module("ears", [&](orrery::Setup& setup) {
        setup.system("hear", Phase::observe, [&](const Tick& tick) { ++arrivals[tick.arrival]; });
    });
    scene += restless_players(2, 200);
    last_tick = 200;
    const InlineModule deaf("ears", [](orrery::Setup&) {});
    const Peer& first = host(module.in(options_for(scene)));
    join(deaf.in(options_for(scene)));
    run_to_the_end();
    EXPECT_EQ(arrivals[ORR_ARRIVAL_NEW], 200U);
    EXPECT_EQ(arrivals[ORR_ARRIVAL_RESIMULATED], first.netplay.counts().resimulated_ticks);
    EXPECT_EQ(arrivals[ORR_ARRIVAL_JUMP], 1 + first.netplay.counts().rollbacks);
    EXPECT_GT(first.netplay.counts().rollbacks, 20U);
    peers.clear();
}

TEST_F(Match, AFaultOnAGuessAloneEndsNothing) {
    scene += restless_players(2, 0) + press(100, "dare", 0, 1, 20) + press(100, "guard", 1, 1, 20);
    settings.sim.delay = 100ms;
    last_tick = 200;
    const Peer& first = host();
    join();
    run_to_the_end();
    EXPECT_EQ(first.end->message, "");
    EXPECT_EQ(first.engine.tick(), 200U);
    expect_local_hashes(first);
}

TEST_F(Match, AFaultOnTheTrueInputEndsItForAllOnThatTick) {
    scene += press(100, "dare", 0, 1, 20);
    host();
    join();
    run_to_the_end();
    for (Peer& peer : peers) {
        EXPECT_EQ(peer.end->outcome, Outcome::game_faulted);
        EXPECT_EQ(peer.engine.tick(), 99U);
        peer.netplay.resume_offline();
        EXPECT_THAT(error_of([&] { peer.engine.step(); }), HasSubstr("dared with no guard"));
    }
}

TEST_F(Match, ASpectatorWhoDiffersIsReportedAndThePlayersGoOn) {
    last_tick = 300;
    const Peer& first = host();
    settings.watches = true;
    setenv("TUG_MISCOUNTS_AT", "77", 1);
    const Peer& wrong = join();
    unsetenv("TUG_MISCOUNTS_AT");
    settings.watches = false;
    run_for(500ms);
    join();
    run_to_the_end();
    EXPECT_EQ(first.end->message, "");
    EXPECT_EQ(wrong.end->outcome, Outcome::check_failed);
    const MismatchReport report = read_mismatch(folder / "mismatch-77.ormis");
    EXPECT_TRUE(report.facts.guest().watches());
    EXPECT_EQ(report.host.world.hash(), first.hashes.at(77));
    EXPECT_EQ(report.guest.world.hash(), wrong.hashes.at(77));
}

TEST_F(Match, TheHandshakeNamesEachThingThatDiffers) {
    const auto game = [&](const std::string& name, const std::string& more, InlineModule& rules) {
        folder.write(name + "/tune.wav", name);
        EngineOptions options = options_for(more + "\n[[entity]]\nsound.file = \"tune.wav\"");
        options.asset_folders = {folder / name};
        return rules.in(std::move(options));
    };
    InlineModule old_rules("rules", [](orrery::Setup&) {});
    InlineModule new_rules("rules", [](orrery::Setup&) {});
    old_rules.descriptor().behaviour = 3;
    new_rules.descriptor().behaviour = 4;
    const Peer& first = host(game("a", "actions.duck = []", old_rules));
    const Peer& second = join(game("b", scene, new_rules));
    const std::uint64_t hash = second.engine.hash();
    run_for(2s);
    ASSERT_TRUE(second.end);
    EXPECT_EQ(second.end->outcome, Outcome::bad_input);
    EXPECT_THAT(second.end->message,
                AllOf(HasSubstr(R"("rules" has behaviour 4 at the guest and 3 at the host)"),
                      HasSubstr(R"(module "tug" is not loaded at the host)"),
                      HasSubstr(R"(asset "tune.wav" differs)"),
                      HasSubstr(R"(action "duck" is not declared at the guest)")));
    EXPECT_EQ(second.engine.hash(), hash);
    EXPECT_EQ(first.netplay.status().state, ORR_NET_WAITING);
    peers.clear();
}

TEST_F(Match, RefusesAnInexactModuleByNameAndEveryOtherWayIntoTheWorld) {
    InlineModule wayward("wayward", [](orrery::Setup&) {});
    wayward.descriptor().kind = ORR_MODULE_INEXACT;
    EXPECT_THAT(error_of([&] { host(wayward.in(options_for(scene))); }), HasSubstr("\"wayward\""));
    peers.clear();

    Peer& first = host();
    Engine& engine = first.engine;
    const Save save = make_save(engine);
    const std::vector<std::function<void()>> deeds{[&] { engine.step(); },
                                                   [&] { set(engine, "puck0/puck.tally=1"); },
                                                   [&] { load_save(engine, save); },
                                                   [&] { engine.restore(engine.snapshot()); },
                                                   [&] { engine.reload({{"tug"}}); },
                                                   [&] { first.netplay.join("here"); }};
    for (const std::function<void()>& deed : deeds) {
        EXPECT_THAT(error_of(deed), HasSubstr("a match is under way"));
    }
    EXPECT_THAT(error_of([&] { first.netplay.set_action({"push", 1, 1}); }), HasSubstr("player 1"));
}

TEST_F(Match, AModuleHostsJoinsAndLeavesThroughTheInterface) {
    const orr_net& hosting = *add(options_for(scene)).engine.find<orr_net>();
    const orr_net& joining = *add(options_for(scene)).engine.find<orr_net>();
    const auto status_of = [](const orr_net& net) {
        orr_net_status status{};
        net.status(&net, &status);
        return status;
    };
    EXPECT_THAT(error_of([&] { call(hosting, &orr_net::host, to_abi("here"), 9U); }),
                HasSubstr("2 to 4"));
    EXPECT_EQ(status_of(hosting).state, ORR_NET_OFFLINE);
    call(hosting, &orr_net::host, to_abi("here"), 2U);
    EXPECT_EQ(status_of(hosting).state, ORR_NET_WAITING);
    call(joining, &orr_net::join, to_abi("here"));
    run_for(1s);
    EXPECT_EQ(status_of(joining).state, ORR_NET_PLAYING);
    hosting.leave(&hosting);
    run_for(1s);
    EXPECT_EQ(status_of(joining).state, ORR_NET_OFFLINE);
    EXPECT_THAT(std::string(view(status_of(joining).error)), HasSubstr("the host has left"));
}

TEST_F(Match, DropsWhatAGuestMayNotSendAndPlaysOn) {
    scene += restless_players(2, 300);
    last_tick = 300;
    const Peer& first = host();
    join();
    run_for(2s);

    constexpr std::uint32_t push = 3;
    const std::uint64_t now = first.hashes.rbegin()->first;
    wire::Packet hello;
    hello.mutable_hello()->set_protocol(netplay::protocol_version);
    wire::Packet chunk;
    chunk.mutable_chunk()->set_data("unasked");
    wire::Packet inquiry;
    inquiry.mutable_inquiry()->set_tick(now);
    const std::vector<wire::Packet> packets{
        forged(0, now, 20, push, 1),     // Another player's input.
        forged(1, now, 2000, push, 1),   // Beyond the window.
        forged(1, now + 20, 1, push, 1), // After a gap.
        forged(1, now, 20, 4, 1),        // No such action.
        forged(1, now, 20, 0, 0),        // Its own seat.
        forged(1, now, 20, push, NAN),   forged(3, now, 20, push, 1), hello, chunk, inquiry};
    for (const wire::Packet& packet : packets) {
        network.deliver(first_guest, the_host, packet.SerializeAsString());
    }
    network.deliver(first_guest, the_host, "\xff\xff nonsense");
    run_to_the_end();
    EXPECT_EQ(first.netplay.counts().dropped_packets, packets.size() + 1);
    EXPECT_EQ(first.engine.tick(), 300U);
    expect_local_hashes(first);
}

TEST_F(Match, TakesSuchAPacketIfItIsInOrderButNotAFloodOfThem) {
    const Peer& first = host();
    join();
    run_for(2s);
    const std::string packet =
        forged(1, first.hashes.rbegin()->first, 20, 3, 1).SerializeAsString();
    for (int i = 0; i < 1500; ++i) {
        network.deliver(first_guest, the_host, packet);
    }
    run_for(250ms);
    EXPECT_EQ(first.number("puck1/puck.push"), 1);
    EXPECT_THAT(first.netplay.counts().dropped_packets,
                AllOf(testing::Ge(500U), testing::Lt(800U)));
}

TEST_F(Match, GivesUpOnAHostThatNeverAnswers) {
    const Peer& lonely = join();
    run_to_the_end();
    EXPECT_EQ(lonely.end->outcome, Outcome::unreachable);
    EXPECT_EQ(lonely.end->message, "no host answers at here");
}

TEST_F(Match, AGuestUnpacksNoBombAndLoadsNoLibraryThatAHostNames) {
    Engine engine(options_for(""));
    Save bomb = make_save(engine);
    bomb.world.add_blobs(std::string(netplay::heaviest_file, 'x'));
    const std::string packed = encode_save(bomb);
    ASSERT_LT(packed.size(), 100'000U);
    EXPECT_THAT(error_of([&] { netplay::adopt_world(engine, packed); }),
                HasSubstr("unpacked, it takes more than the limit of 64 MiB"));
    EXPECT_THAT(error_of([&] { netplay::encode_for_peer(bomb); }), HasSubstr("limit of 64 MiB"));

    wire::Chunk chunk;
    chunk.set_data("x");
    std::string file(netplay::largest_file, 'x');
    EXPECT_THAT(error_of([&] { netplay::add_chunk(chunk, file); }), HasSubstr("over 32 MiB"));

    Save lure = make_save(engine);
    lure.manifest.add_modules()->set_name(test_module("tug"));
    EXPECT_THAT(error_of([&] { netplay::adopt_world(engine, encode_save(lure)); }),
                HasSubstr("is not loaded at the guest"));
    EXPECT_EQ(engine.modules().find("tug"), nullptr);
}

TEST_F(Match, SurvivesRandomDamageToAPacket) {
    const Peer& first = host();
    join();
    run_for(1s);
    std::mt19937 random(1);
    std::size_t readable = 0;
    const std::size_t count = fuzz_operations(4000);
    for (std::size_t i = 0; i < count; ++i) {
        std::string bytes = forged(1, first.engine.tick(), 3, 3, 1).SerializeAsString();
        bytes[random() % bytes.size()] = static_cast<char>(random());
        readable += read_packet(bytes) ? 1U : 0U;
        const bool to_host = i % 2 == 0;
        network.deliver(to_host ? first_guest : the_host, to_host ? the_host : first_guest, bytes);
        run_for(i % 8 == 0 ? frame : 0ms);
    }
    EXPECT_GT(readable, count / 10);
    EXPECT_LT(readable, count * 9 / 10);
}

} // namespace
} // namespace orrery::test
