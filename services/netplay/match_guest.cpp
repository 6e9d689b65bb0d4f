// A guest talks only to the host: it gets a world and the others' input, and gives its own and its
// hashes.
#include "guest_record.hpp"
#include "handshake.hpp"
#include "match.hpp"
#include "mismatch_report.hpp"
#include "pacing.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery::netplay {
namespace {

/// A connection's first packets are sent again only slowly, so they get this many timeouts.
constexpr int patience_at_first = 2;

Outcome outcome_of(wire::Farewell::Cause cause) {
    if (cause == wire::Farewell::REFUSAL) {
        return Outcome::bad_input;
    }
    return cause == wire::Farewell::MISMATCH ? Outcome::check_failed : Outcome::unreachable;
}

class Guest final : public Match {
public:
    explicit Guest(Parts parts) : Match(std::move(parts)), heard_at_(now()) {}

private:
    void hear(const Link::Event& event) override {
        if (farewell_) {
            return;
        }
        if (event.kind == ORR_PEER_CONNECTED) {
            host_ = event.peer;
            wire::Packet packet;
            packet.mutable_hello()->set_protocol(protocol_version);
            packet.mutable_hello()->set_watches(settings().watches);
            link().send(event.peer, packet);
        } else if (event.kind == ORR_PEER_GONE) {
            finish({Outcome::unreachable, "the connection to the host has ended"});
        } else if (!take(event.packet)) {
            link().count_dropped();
            return;
        }
        heard_at_ = now();
    }

    bool take(const wire::Packet& packet) {
        if (packet.has_farewell()) {
            farewell_ = packet.farewell();
        } else if (packet.has_welcome() && !rules_) {
            rules_ = packet.welcome();
        } else if (packet.has_chunk() && rules_ && !has_game()) {
            take_world(packet.chunk());
        } else if (packet.has_update() && has_game() && fits(packet.update())) {
            take_update(packet.update());
        } else if (packet.has_inquiry() && has_game() && !answered_ &&
                   game().rollback.has_world(packet.inquiry().tick())) {
            answer(packet.inquiry().tick());
        } else {
            return false;
        }
        return true;
    }

    void take_world(const wire::Chunk& chunk) {
        try {
            if (!about("the host", [&] { return add_chunk(chunk, save_); })) {
                return;
            }
            engine().reserve("");
            adopt_world(engine(), std::exchange(save_, {}));
        } catch (const Error& error) {
            link().send_farewell(*host_, wire::Farewell::REFUSAL, error.what());
            finish({Outcome::bad_input, error.what()});
            return;
        }
        engine().reserve(reservation);
        agreed_ = engine().tick();
        begin(*rules_, true);
    }

    /// Once this peer has a seat, nobody else gives that seat's input.
    [[nodiscard]] bool fits(const wire::Update& update) const {
        const Game& game = this->game();
        if (update.known_size() != static_cast<int>(game.log.players()) ||
            update.agreed() > game.rollback.confirmed()) {
            return false;
        }
        const wire::Update::Seat& seat = update.seat();
        if (update.has_seat() && (seat.player() >= game.log.players() ||
                                  seat.player() != game.player.value_or(seat.player()) ||
                                  (seat.first_tick() != 0 && !game.first_tick &&
                                   seat.first_tick() <= game.log.known(seat.player())))) {
            return false;
        }
        return std::all_of(
            update.streams().begin(), update.streams().end(), [&](const auto& stream) {
                const bool is_own = game.first_tick && stream.player() == game.player;
                return game.log.fits(stream, is_own ? *game.first_tick - 1
                                                    : engine().tick() + 2 * longest_lag);
            });
    }

    void take_update(const wire::Update& update) {
        Game& game = this->game();
        if (update.has_seat()) {
            game.player = update.seat().player();
            if (!game.first_tick && update.seat().first_tick() != 0) {
                game.first_tick = update.seat().first_tick();
            }
        }
        if (update.started() && !std::exchange(game.started, true)) {
            log(LogLevel::info, game.player ? fmt::format("playing as player {}", *game.player)
                                            : "watching the match");
        }
        for (const wire::Update::Stream& stream : update.streams()) {
            game.log.take(stream);
        }
        if (game.player) {
            delivered_ = std::max(delivered_, update.known(static_cast<int>(*game.player)));
        }
        agreed_ = std::max(agreed_, update.agreed());
        host_confirmed_ = std::max(host_confirmed_, update.confirmed());
        connected_ = update.connected();
        pacing_.hear(update, now(), engine().tick(), tick_rate());
    }

    void answer(std::uint64_t tick) {
        answered_ = true;
        MismatchReport half;
        game().rollback.visit(tick, [&] { half.guest = save_for_peer(engine()); });
        game().rollback.tell_of(tick, *half.facts.mutable_guest());
        link().send_file(*host_, encode_mismatch(half));
    }

    void tend() override {
        if (farewell_) {
            obey_farewell();
        } else if (now() - heard_at_ > settings().timeout * (has_game() ? 1 : patience_at_first)) {
            finish({Outcome::unreachable, host_ ? "the host has been silent for too long"
                                                : "no host answers at " + link().address()});
        } else if (has_game()) {
            if (pacing_.is_due(now(), progress())) {
                send_update(false);
            }
            game().rollback.forget_before(agreed_, agreed_);
            game().log.forget_through(agreed_);
            if (is_at_last_tick() && agreed_ >= game().rollback.confirmed()) {
                finish({});
            }
        }
    }

    /// It first makes the ticks that the host confirmed, which may be the one that faults.
    void obey_farewell() {
        const bool is_friendly = farewell_->cause() == wire::Farewell::LEAVES;
        if (is_friendly && is_at_last_tick()) {
            finish({});
        } else if (ticks_owed() == 0) {
            finish({outcome_of(farewell_->cause()), farewell_->reason()});
        }
    }

    [[nodiscard]] std::uint64_t ticks_owed() const override {
        if (!farewell_ || !has_game() || !game().started || is_at_last_tick()) {
            return 0;
        }
        const std::uint64_t last = std::min(farewell_->last_tick(), game().log.complete());
        return last - std::min(last, engine().tick());
    }

    [[nodiscard]] bool holds_back() const override {
        if (farewell_) {
            return ticks_owed() == 0;
        }
        return answered_ ||
               agreed_ + worlds_kept() <= std::min(engine().tick(), game().log.complete());
    }

    /// A guest may have everyone's input for a tick before the host has, and the host may leave
    /// short of that tick.
    [[nodiscard]] std::uint64_t last_to_confirm() const override {
        return std::max(host_confirmed_, farewell_ ? farewell_->last_tick() : 0);
    }

    void send_update(bool reliable) {
        const Game& game = this->game();
        wire::Packet packet = new_update();
        wire::Update& update = *packet.mutable_update();
        if (game.first_tick) {
            game.log.write(*game.player, std::max(delivered_, *game.first_tick - 1), UINT64_MAX,
                           update);
        }
        update.set_agreed(agreed_);
        const std::uint64_t last = std::min(game.rollback.confirmed(), agreed_ + most_hashes);
        for (std::uint64_t tick = agreed_ + 1; tick <= last; ++tick) {
            update.add_hashes(static_cast<std::uint32_t>(game.rollback.hash_at(tick)));
        }
        pacing_.stamp(update, now(), progress());
        link().send(*host_, packet, reliable);
    }

    void take_leave() override {
        if (!host_) {
            return;
        }
        if (has_game() && !farewell_) {
            send_update(true);
        }
        link().send_farewell(*host_, wire::Farewell::LEAVES, farewell_ ? "" : end()->message);
    }

    [[nodiscard]] double pace_of_players() const override { return pacing_.pace(tick_rate()); }
    [[nodiscard]] std::uint32_t connected() const override { return connected_; }
    [[nodiscard]] double ping_seconds() const override { return pacing_.ping_seconds(); }

    std::optional<std::uint32_t> host_;
    Duration heard_at_;
    std::optional<wire::Welcome> rules_;
    std::string save_;
    Pacing pacing_;

    std::uint64_t delivered_ = 0; ///< The last tick of this peer's input that the host has.
    std::uint64_t agreed_ = 0;
    std::uint64_t host_confirmed_ = 0;
    std::uint32_t connected_ = 0;
    bool answered_ = false;
    std::optional<wire::Farewell> farewell_;
};

} // namespace

std::unique_ptr<Match> make_guest(Match::Parts parts) {
    return std::make_unique<Guest>(std::move(parts));
}

} // namespace orrery::netplay
