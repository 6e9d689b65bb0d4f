// A real host and a real guest play on a fake network, and the input says what happens to them. It
// is a list of events, each a byte for its kind, two for a size, and that many bytes.
#include "tests/fuzz/fuzz.hpp"
#include "tests/services/netplay/fake_network.hpp"
#include "tests/services/timeline/container.hpp"
#include "tests/services/timeline/stage.hpp"

#include "kernel/files.hpp"
#include "netplay/handshake.hpp"
#include "netplay/mismatch_report.hpp"
#include "netplay/netplay.hpp"

#include <algorithm>
#include <utility>

namespace orrery::fuzzing {
namespace {

using namespace std::chrono_literals;
namespace wire = netplay::wire;

enum class Event : std::uint8_t {
    frames, ///< As many as it has bytes. Each byte is what both players hold.
    to_host,
    to_guest,
    from_stranger,
    report_to_host, ///< This and the next are records, to be sealed and sent in chunks.
    world_to_guest,
    cut_or_mend,
    rejoin,
    count
};

constexpr orr_endpoint host_endpoint = 1;
constexpr orr_endpoint stranger = 1000;
constexpr int most_frames = 300;
constexpr int most_joins = 4;

/// What lasts from input to input.
struct Venue {
    struct Seat {
        explicit Seat(Venue& venue) : stage(offer.in(venue.options())) {}

        NetOffer offer;
        test::Stage stage;
    };

    EngineOptions options() {
        return {.scene = parse_scene("actions = { push = [], connected = [] }", "fuzz.toml",
                                     folder.path()),
                .saved_modules = std::vector<ModuleRole>{{"state", "state"}, {"input", "input"}},
                .interfaces = {{ORR_TRANSPORT_ID, &network->abi}}};
    }

    ScratchFolder folder;
    std::optional<test::FakeNetwork> network{std::in_place};
    Seat host{*this};
    Seat guest{*this};
};

Venue& the_venue() {
    static Venue venue;
    return venue;
}

void check_reading(std::string_view bytes) {
    const std::optional<wire::Packet> packet = netplay::read_packet(bytes);
    if (packet && packet->ByteSizeLong() <= ORR_TRANSPORT_MOST_BYTES) {
        const std::string written = packet->SerializeAsString();
        const std::optional<wire::Packet> again = netplay::read_packet(written);
        require(again && again->SerializeAsString() == written,
                "a packet that was taken is taken as it is when it is passed on");
    }
}

class Game {
public:
    explicit Game(Venue& venue)
        : network_(&venue.network.emplace()), engine_(&venue.host.stage.fresh()),
          start_(engine_->snapshot()), host_(venue.host.offer, *engine_, settings(), clock()),
          guest_(venue.guest.offer, venue.guest.stage.fresh(), settings(), clock()) {
        host_.host("here", 2);
        guest_.join("here");
    }

    void take(Event event, std::string_view bytes) {
        switch (event) {
        case Event::frames:
            std::ranges::for_each(bytes, [this](char held) { play_frame(held); });
            break;
        case Event::to_host:
            deliver(guest_endpoint_, host_endpoint, bytes);
            break;
        case Event::to_guest:
            deliver(host_endpoint, guest_endpoint_, bytes);
            break;
        case Event::from_stranger:
            if (!std::exchange(has_stranger_, true)) {
                network_->deliver(stranger, host_endpoint, "", ORR_PEER_CONNECTED);
            }
            deliver(stranger, host_endpoint, bytes);
            break;
        case Event::report_to_host:
            send_file(guest_endpoint_, host_endpoint, test::sealed(FileKind::mismatch, bytes));
            break;
        case Event::world_to_guest:
            send_file(host_endpoint, guest_endpoint_, test::sealed(FileKind::save, bytes));
            break;
        case Event::cut_or_mend:
            if (network_->cut.erase(guest_endpoint_) == 0) {
                network_->cut.insert(guest_endpoint_);
            }
            break;
        default:
            rejoin();
        }
    }

    /// Whatever it was sent, the host has made only ticks that its journal accounts for. Returns
    /// how many.
    std::uint64_t finish() {
        host_.leave();
        const std::uint64_t last = engine_->tick();
        const std::uint64_t hash = engine_->hash();
        engine_->restore(start_);
        while (engine_->tick() < last) {
            engine_->resimulate();
        }
        require(engine_->hash() == hash, "the host's journal leads to its world");
        return last;
    }

    [[nodiscard]] bool has_report() const { return !std::filesystem::is_empty(reports_.path()); }

private:
    [[nodiscard]] NetSettings settings() const {
        return {.window = 8, .timeout = 300ms, .report_folder = reports_.path()};
    }

    [[nodiscard]] std::function<Netplay::Duration()> clock() const {
        return [network = network_] { return network->now; };
    }

    void deliver(orr_endpoint from, orr_endpoint to, std::string_view bytes) {
        check_reading(bytes);
        network_->deliver(from, to, std::string(bytes));
    }

    void send_file(orr_endpoint from, orr_endpoint to, const std::string& file) {
        wire::Packet packet;
        for (std::size_t at = 0; at < file.size(); at += netplay::chunk_bytes) {
            packet.mutable_chunk()->set_data(file.substr(at, netplay::chunk_bytes));
            packet.mutable_chunk()->set_last(at + netplay::chunk_bytes >= file.size());
            network_->deliver(from, to, packet.SerializeAsString());
        }
    }

    void play_frame(char held) {
        if (++frames_ > most_frames) {
            return;
        }
        network_->now += 10ms;
        for (Netplay* peer : {&host_, &guest_}) {
            peer->serve();
            if (peer->online()) {
                peer->set_action({"push", 0, static_cast<float>(held & 3)});
                peer->play(1);
            }
        }
    }

    void rejoin() {
        if (guest_endpoint_ < host_endpoint + most_joins) {
            guest_.leave();
            guest_.join("here");
            ++guest_endpoint_;
        }
    }

    ScratchFolder reports_;
    test::FakeNetwork* network_;
    Engine* engine_;
    Engine::Snapshot start_;
    Netplay host_;
    Netplay guest_;
    orr_endpoint guest_endpoint_ = host_endpoint + 1;
    bool has_stranger_ = false;
    int frames_ = 0;
};

void play(Game& game, std::string_view input) {
    const auto byte = [&](std::size_t at) { return static_cast<std::uint8_t>(input[at]); };
    while (input.size() >= 3) {
        const std::string_view bytes = input.substr(3, byte(1) + std::size_t{256} * byte(2));
        game.take(static_cast<Event>(byte(0) % static_cast<int>(Event::count)), bytes);
        input.remove_prefix(3 + bytes.size());
    }
}

std::string event(Event kind, const std::string& bytes = "") {
    return static_cast<char>(kind) + test::little_endian(static_cast<std::uint16_t>(bytes.size())) +
           bytes;
}

std::string frames(std::size_t count) {
    std::string held;
    while (held.size() < count) {
        held += static_cast<char>(held.size() / 3);
    }
    return event(Event::frames, held);
}

/// It has one change of a player's, and wrong hashes if it has any.
std::string update(std::uint32_t player, int hashes) {
    wire::Packet packet;
    wire::Update& made = *packet.mutable_update();
    made.mutable_known()->Resize(2, 5);
    made.mutable_hashes()->Resize(hashes, 1);
    made.set_sent(2'000'000);
    made.set_echo(1'000'000);
    wire::Update::Stream& stream = *made.add_streams();
    stream.set_player(player);
    stream.set_after(5);
    stream.set_count(20);
    stream.add_offsets(19);
    stream.add_actions(1);
    stream.add_values(0.5F);
    return packet.SerializeAsString();
}

std::string forged_start(const Save& world) {
    wire::Packet welcome;
    welcome.mutable_welcome()->set_players(2);
    welcome.mutable_welcome()->set_window(8);
    return event(Event::to_guest, welcome.SerializeAsString()) +
           event(Event::world_to_guest, test::unsealed(encode_save(world)));
}

} // namespace

void fuzz(std::string_view input) {
    Game game(the_venue());
    play(game, input);
    game.finish();
}

std::vector<std::string> seeds() {
    const Save world = netplay::save_for_peer(the_venue().host.stage.fresh());
    wire::Packet hello;
    hello.mutable_hello()->set_protocol(netplay::protocol_version);
    // The guest misses a frame, so that the forged hashes come before its own.
    const std::string mismatch = frames(20) + event(Event::cut_or_mend) + frames(1) +
                                 event(Event::cut_or_mend) + event(Event::to_host, update(1, 40));
    const std::string meddling = frames(20) + event(Event::to_host, update(1, 0)) +
                                 event(Event::to_guest, update(0, 0)) + frames(5);
    const std::string guests = frames(10) + event(Event::from_stranger, hello.SerializeAsString()) +
                               frames(15) + event(Event::from_stranger, update(1, 0)) +
                               event(Event::cut_or_mend) + frames(40) + event(Event::rejoin) +
                               frames(40);
    const std::string forged_report =
        mismatch + event(Event::report_to_host, test::unsealed(encode_mismatch({world, world}))) +
        frames(3);
    for (const std::string& input : {mismatch + frames(5), forged_report}) {
        Game game(the_venue());
        play(game, input);
        require(game.finish() > 10 && game.has_report(), "a seed plays on to a mismatch report");
    }
    return {meddling, guests, mismatch + frames(5), forged_report,
            forged_start(world) + frames(20)};
}

} // namespace orrery::fuzzing
