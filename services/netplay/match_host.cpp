// The host plays seat 0, passes everyone's input on, speaks for empty seats, and compares hashes.
#include "handshake.hpp"
#include "inquiry.hpp"
#include "match.hpp"

#include <orrery/input.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace orrery::netplay {
namespace {

constexpr std::size_t most_guests = 16;

/// A welcome costs a save.
constexpr Duration gap_between_welcomes = std::chrono::milliseconds(100);

class Host final : public Match {
public:
    Host(Parts parts, std::uint32_t players) : Match(std::move(parts)) {
        wire::Welcome rules;
        rules.set_players(players);
        rules.set_input_delay(settings().input_delay);
        rules.set_window(settings().window != 0
                             ? settings().window
                             : std::min(NetSettings::widest_window, (tick_rate() + 3) / 4));
        rules.set_start_tick(engine().tick());
        release_players_from(players);
        begin(rules, false);
        game().player = 0;
    }

private:
    /// Nobody could let go of what they hold.
    void release_players_from(std::uint32_t first) {
        const Input input(*engine().find<orr_input>());
        for (std::uint32_t player = first; player < ORR_MAX_PLAYERS; ++player) {
            for (const auto& [action, bindings] : engine().scene().actions) {
                if (input.action(action, player).value != 0) {
                    engine().submit(SetAction{action, player, 0});
                }
            }
        }
    }

    void hear(const Link::Event& event) override {
        if (event.kind == ORR_PEER_CONNECTED) {
            if (guests_.size() < most_guests) {
                guests_[event.peer] = {.heard_at = now()};
            } else {
                link().send_farewell(
                    event.peer, wire::Farewell::REFUSAL,
                    fmt::format("the match is full, with its {} guests", most_guests));
            }
        } else if (!guests_.contains(event.peer)) {
            return;
        } else if (event.kind == ORR_PEER_GONE) {
            dismiss(event.peer, "has gone");
        } else if (!take(event.peer, event.packet)) {
            link().count_dropped();
        }
    }

    bool take(std::uint32_t peer, const wire::Packet& packet) {
        GuestRecord& guest = guests_.at(peer);
        if (packet.has_farewell()) {
            const std::string& reason = packet.farewell().reason();
            dismiss(peer, reason.empty() ? "has left" : "has left: " + reason);
        } else if (packet.has_hello() && guest.stage == GuestRecord::Stage::connected) {
            guest.stage = GuestRecord::Stage::greeted;
            guest.watches = packet.hello().watches();
            if (packet.hello().protocol() != protocol_version) {
                dismiss(peer,
                        fmt::format("speaks protocol {}, and the host speaks {}",
                                    packet.hello().protocol(), protocol_version),
                        wire::Farewell::REFUSAL);
            }
        } else if (packet.has_update() &&
                   guest.may_send(packet.update(), game().log, game().rules)) {
            take_update(peer, packet.update());
        } else if (packet.has_chunk() && inquiry_ && inquiry_->peer == peer) {
            take_answer(packet.chunk());
        } else {
            return false;
        }
        return true;
    }

    void take_update(std::uint32_t peer, const wire::Update& update) {
        GuestRecord& guest = guests_.at(peer);
        if (guest.stage == GuestRecord::Stage::loading) {
            admit(guest);
        }
        for (const wire::Update::Stream& stream : update.streams()) {
            game().log.take(stream);
        }
        guest.hear(update, game().log, now());
        guest.pacing.hear(update, now(), engine().tick(), tick_rate());
        compare_hashes(peer, update);
    }

    void admit(GuestRecord& guest) {
        guest.useful_at = now();
        for (std::uint32_t player = 1; player < game().log.players(); ++player) {
            if (!guest.watches && !guest.player && owner_of(player) == nullptr) {
                guest.player = player;
            }
        }
        guest.stage = GuestRecord::Stage::ready;
        log(LogLevel::info, guest.name() + " has joined");
    }

    [[nodiscard]] const GuestRecord* owner_of(std::uint32_t player) const {
        const auto found = std::ranges::find_if(
            guests_, [player](const auto& guest) { return guest.second.player == player; });
        return found != guests_.end() ? &found->second : nullptr;
    }

    void compare_hashes(std::uint32_t peer, const wire::Update& update) {
        GuestRecord& guest = guests_.at(peer);
        const Rollback& rollback = game().rollback;
        const std::uint64_t last = std::min(
            rollback.confirmed(), update.agreed() + static_cast<std::size_t>(update.hashes_size()));
        for (; update.agreed() <= guest.agreed && guest.agreed < last; ++guest.agreed) {
            if (update.hashes(static_cast<int>(guest.agreed - update.agreed())) !=
                static_cast<std::uint32_t>(rollback.hash_at(guest.agreed + 1))) {
                inquire(peer, guest.agreed + 1);
                return;
            }
        }
    }

    /// One at a time. Spectators get one report between them, as anyone may be one.
    void inquire(std::uint32_t peer, std::uint64_t tick) {
        const GuestRecord& guest = guests_.at(peer);
        if (inquiry_) {
            return;
        }
        if (!game().rollback.has_world(tick) ||
            (!guest.first_tick && std::exchange(reported_a_spectator_, true))) {
            dismiss(peer, fmt::format("differs from the host at tick {}", tick),
                    wire::Farewell::MISMATCH);
            return;
        }
        Inquiry& inquiry = inquiry_.emplace(Inquiry{peer, now()});
        inquiry.note_match(tick, game().rules, game().log, guest);
        game().rollback.visit(tick, [&] { inquiry.report.host = save_for_peer(engine()); });
        game().rollback.tell_of(tick, *inquiry.report.facts.mutable_host());
        wire::Packet packet;
        packet.mutable_inquiry()->set_tick(tick);
        link().send(peer, packet);
    }

    void take_answer(const wire::Chunk& chunk) {
        try {
            if (const auto file = inquiry_->take(chunk, settings().report_folder)) {
                conclude("both worlds are in " + file->string(), *file);
            }
        } catch (const Error& error) {
            conclude(fmt::format("no report could be written: {}", error.what()));
        }
    }

    /// A spectator is sent away. Between players, nobody can tell who is right.
    void conclude(const std::string& result, const std::filesystem::path& file = {}) {
        const Inquiry inquiry = *std::exchange(inquiry_, std::nullopt);
        const stored::Mismatch& facts = inquiry.report.facts;
        const std::string finding = fmt::format("differs from the host at tick {}", facts.tick());
        const std::string message = fmt::format("{} {}", name_of(facts.guest()), finding);
        if (facts.guest().watches()) {
            log(LogLevel::error, message + "; " + result);
            dismiss(inquiry.peer, finding, wire::Farewell::MISMATCH);
        } else {
            mismatch_ = message;
            finish({Outcome::check_failed, message + "; " + result, file});
        }
    }

    /// Its seat is freed on the first tick for which the host has no input from it. Nobody can have
    /// confirmed that tick, as all input goes through the host.
    void dismiss(std::uint32_t peer, const std::string& why,
                 wire::Farewell::Cause cause = wire::Farewell::LEAVES) {
        if (inquiry_ && inquiry_->peer == peer) {
            conclude(fmt::format("it {}, so there is no report", why));
            return;
        }
        const GuestRecord guest = std::move(guests_.extract(peer).mapped());
        const std::string message = fmt::format("{} {}", guest.name(), why);
        link().send_farewell(peer, cause, message);
        if (guest.first_tick && !is_at_last_tick()) {
            game().log.append(*guest.player, {{Change::seat, 0}});
            log(LogLevel::info, fmt::format("{}; its seat is free from tick {}", message,
                                            game().log.known(*guest.player)));
        } else {
            log(is_at_last_tick() ? LogLevel::debug : LogLevel::info, message);
        }
    }

    void tend() override {
        if (!game().started && connected() == game().log.players()) {
            start();
        }
        std::vector<std::pair<std::uint32_t, std::string>> leaving;
        for (auto& [peer, guest] : guests_) {
            try {
                tend(peer, guest);
            } catch (const Error& error) {
                leaving.emplace_back(peer, error.what());
            }
        }
        for (const auto& [peer, why] : leaving) {
            dismiss(peer, why);
        }
        for (auto& [peer, guest] : guests_) {
            if (guest.stage == GuestRecord::Stage::ready &&
                guest.pacing.is_due(now(), progress())) {
                send_update(peer, guest, false);
            }
        }
        forget();
        if (is_at_last_tick() && !inquiry_ && least_agreed(false) >= game().rollback.confirmed()) {
            finish({});
        }
    }

    void start() {
        const std::uint64_t first = engine().tick() + 1;
        game().started = true;
        game().first_tick = first;
        for (auto& [peer, guest] : guests_) {
            guest.first_tick = guest.player ? std::optional(first) : std::nullopt;
        }
        log(LogLevel::info, fmt::format("the match of {} players has begun", connected()));
    }

    /// Throws the reason to dismiss it, if there is one.
    void tend(std::uint32_t peer, GuestRecord& guest) {
        if (inquiry_) {
            guest.useful_at = now();
        }
        if (!inquiry_ || inquiry_->peer != peer) {
            guest.check_patience(game().log, game().rollback.confirmed(), now(),
                                 settings().timeout);
        } else if (now() - inquiry_->began > patience_for_files * settings().timeout) {
            throw Error("has not answered");
        }
        if (guest.stage == GuestRecord::Stage::greeted && now() >= next_welcome_) {
            next_welcome_ = now() + gap_between_welcomes;
            about("cannot be sent the world", [&] { welcome(peer, guest); });
        }

        // A late player catches up as a spectator would, and then has a round trip to get ready.
        const double ping = std::min(guest.pacing.ping_seconds(), 1.0);
        if (game().started && guest.player && !guest.first_tick &&
            guest.tick + ticks_in(ping + 0.25) >= game().rollback.confirmed()) {
            game().log.pad(*guest.player, game().log.known(0) + ticks_in(ping));
            guest.first_tick = game().log.known(*guest.player) + 1;
        }
    }

    void welcome(std::uint32_t peer, GuestRecord& guest) {
        std::string save;
        at_confirmed([&] { save = encode_for_peer(save_for_peer(engine())); });
        wire::Packet packet;
        *packet.mutable_welcome() = game().rules;
        link().send(peer, packet);
        link().send_file(peer, save);
        guest.stage = GuestRecord::Stage::loading;
        guest.agreed = game().rollback.confirmed();
        guest.known.assign(game().log.players(), guest.agreed);
    }

    void speak_for_empty_seats() override {
        for (std::uint32_t player = 1; player < game().log.players(); ++player) {
            if (const GuestRecord* owner = owner_of(player);
                owner == nullptr || !owner->first_tick) {
                game().log.pad(player, game().log.known(0));
            }
        }
    }

    void send_update(std::uint32_t peer, GuestRecord& guest, bool reliable) {
        wire::Packet packet = new_update();
        wire::Update& update = *packet.mutable_update();
        for (std::uint32_t player = 0; player < game().log.players(); ++player) {
            const bool is_its_own = guest.first_tick && guest.player == player;
            game().log.write(player, guest.known[player],
                             is_its_own ? *guest.first_tick - 1 : UINT64_MAX, update);
        }
        update.set_agreed(guest.agreed);
        update.set_confirmed(game().rollback.confirmed());
        update.set_started(game().started);
        update.set_connected(connected());
        if (guest.player) {
            update.mutable_seat()->set_player(*guest.player);
            update.mutable_seat()->set_first_tick(guest.first_tick.value_or(0));
        }
        guest.pacing.stamp(update, now(), progress());
        link().send(peer, packet, reliable);
    }

    [[nodiscard]] std::uint64_t least_agreed(bool of_players) const {
        std::uint64_t least = game().rollback.confirmed();
        for (const auto& [peer, guest] : guests_) {
            if (of_players ? guest.first_tick.has_value()
                           : guest.stage >= GuestRecord::Stage::loading) {
                least = std::min(least, guest.agreed);
            }
        }
        return least;
    }

    /// A guest that has agreed on a tick has had its input.
    void forget() {
        const std::uint64_t agreed = least_agreed(false);
        const std::uint64_t confirmed = game().rollback.confirmed();
        const std::uint64_t oldest_kept = confirmed - std::min(confirmed, worlds_kept());
        game().rollback.forget_before(std::min(least_agreed(true), std::max(agreed, oldest_kept)),
                                      agreed);
        game().log.forget_through(agreed - std::min(agreed, ticks_reported));
    }

    void take_leave() override {
        const std::uint64_t last = game().rollback.confirmed() + (game().rollback.fault() ? 1 : 0);
        for (auto& [peer, guest] : guests_) {
            if (guest.stage == GuestRecord::Stage::ready) {
                send_update(peer, guest, true);
            }
            if (mismatch_.empty()) {
                link().send_farewell(peer, wire::Farewell::LEAVES,
                                     fmt::format("the host has left at tick {}", last), last);
            } else {
                link().send_farewell(peer, wire::Farewell::MISMATCH,
                                     mismatch_ + "; the host has the report");
            }
        }
    }

    [[nodiscard]] bool holds_back() const override {
        return (inquiry_ && !inquiry_->report.facts.guest().watches()) ||
               least_agreed(true) + worlds_kept() <= game().rollback.confirmed();
    }

    [[nodiscard]] double pace_of_players() const override {
        double pace = 1;
        for (const auto& [peer, guest] : guests_) {
            pace = guest.first_tick ? std::min(pace, guest.pacing.pace(tick_rate())) : pace;
        }
        return pace;
    }

    [[nodiscard]] std::uint32_t connected() const override {
        return 1 + static_cast<std::uint32_t>(std::ranges::count_if(
                       guests_, [](const auto& guest) { return guest.second.player.has_value(); }));
    }

    [[nodiscard]] double ping_seconds() const override {
        double ping = 0;
        for (const auto& [peer, guest] : guests_) {
            ping = guest.player ? std::max(ping, guest.pacing.ping_seconds()) : ping;
        }
        return ping;
    }

    std::map<std::uint32_t, GuestRecord> guests_;
    Duration next_welcome_{};
    std::optional<Inquiry> inquiry_;
    bool reported_a_spectator_ = false;
    std::string mismatch_;
};

} // namespace

std::unique_ptr<Match> make_host(Match::Parts parts, std::uint32_t players) {
    return std::make_unique<Host>(std::move(parts), players);
}

} // namespace orrery::netplay
