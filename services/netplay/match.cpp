#include "match.hpp"

#include <algorithm>
#include <cmath>

namespace orrery::netplay {
namespace {

/// A spectator stays this far behind the input that it has, so that jitter does not stop it.
constexpr double buffer_seconds = 0.05;

} // namespace

Match::Match(Parts parts) : parts_(std::move(parts)) {}

void Match::begin(const wire::Welcome& rules, bool replaced) {
    game_ = std::make_unique<Game>(engine(), rules);
    parts_.on_world(rules.start_tick(), replaced);
}

bool Match::play(const Turn& turn) {
    parts_.now = turn.now;
    last_tick_ = turn.last_tick;
    const bool had_game = has_game();
    link().receive(now(), [this](const Link::Event& event) {
        if (!end_) {
            hear(event);
        }
    });
    if (!has_game() || !game().first_tick || !game().started) {
        input().idle();
    }
    // A new world may well have another last tick.
    if (has_game() && !had_game) {
        return false;
    }

    const bool kept_up = has_game() && game().started && !end_ && make_ticks(turn);
    if (!end_) {
        tend();
    }
    link().flush();
    return kept_up;
}

bool Match::make_ticks(const Turn& turn) {
    Rollback& rollback = game().rollback;
    speak_for_empty_seats();
    rollback.correct();

    std::uint64_t due = std::max(turn.ticks_due, ticks_owed());
    if (!game().first_tick && backlog() > 3 * wanted_backlog()) {
        due = std::max(due, backlog() - wanted_backlog());
    }
    for (; due > 0 && may_step(); --due) {
        add_own_input();
        speak_for_empty_seats();
        if (!rollback.step() || !turn.on_tick()) {
            break;
        }
    }

    if (!rollback.confirm(turn.on_confirmed, last_to_confirm())) {
        finish({});
    } else if (rollback.fault() && rollback.confirmed() == engine().tick()) {
        finish({Outcome::game_faulted, "the match ends with a fault: " + *rollback.fault()});
    }
    return may_step();
}

bool Match::may_step() const {
    const std::uint64_t tick = engine().tick();
    const std::uint64_t reach = game().first_tick ? game().rules.window() : 0;
    if (tick >= last_tick_.value_or(UINT64_MAX) || holds_back() || game().rollback.is_stuck()) {
        return false;
    }
    return tick < game().log.complete() + reach &&
           (!game().first_tick || tick < game().log.known(*game().player) ||
            game().log.known(*game().player) + 1 >= *game().first_tick);
}

void Match::add_own_input() {
    if (!game().first_tick || game().log.known(*game().player) + 1 < *game().first_tick) {
        return;
    }
    InputLog& log = game().log;
    const std::uint32_t player = *game().player;
    const std::uint64_t last = engine().tick() + 1 + game().rules.input_delay();
    while (log.known(player) < last) {
        log.append(player, input().next(log, player, log.known(player) + 1 == last));
    }
}

std::uint64_t Match::backlog() const {
    return game().log.complete() - std::min(game().log.complete(), engine().tick());
}

std::uint64_t Match::wanted_backlog() const {
    return ticks_in(buffer_seconds) + 1;
}

double Match::pace() const {
    if (!has_game() || !game().started) {
        return 1;
    }
    if (game().first_tick) {
        return pace_of_players();
    }
    const double fullness = static_cast<double>(backlog()) / static_cast<double>(wanted_backlog());
    return 1 + 0.1 * (std::min(fullness, 2.0) - 1);
}

void Match::finish(MatchEnd end) {
    if (!end_) {
        end_ = std::move(end);
    }
}

void Match::close() {
    finish({});
    if (has_game()) {
        game().rollback.drop_predictions();
    }
    take_leave();
    link().flush();
}

std::vector<SetAction> Match::releases() const {
    std::vector<SetAction> commands;
    for (std::uint32_t player = 0; has_game() && player < game().log.players(); ++player) {
        game().log.add_releases(player, false, commands);
    }
    for (const auto& [action, value] : parts_.input.held()) {
        commands.push_back({action, 0, value});
    }
    return commands;
}

orr_net_status Match::status() const {
    if (!has_game()) {
        return {.state = ORR_NET_WAITING};
    }
    const std::uint32_t state = game().player ? ORR_NET_PLAYING : ORR_NET_WATCHING;
    return {.state = game().started ? state : std::uint32_t{ORR_NET_WAITING},
            .local_player = game().player.value_or(0),
            .players = game().rules.players(),
            .connected = connected(),
            .ping_seconds = static_cast<float>(ping_seconds())};
}

MatchCounts Match::counts() const {
    if (!has_game()) {
        return {.dropped_packets = link().dropped()};
    }
    return {game().rollback.rollbacks(), game().rollback.resimulated_ticks(), link().dropped()};
}

void Match::at_confirmed(const std::function<void()>& look) {
    if (has_game()) {
        game().rollback.visit(game().rollback.confirmed(), look);
    } else {
        look();
    }
}

std::size_t Match::confirmed_commands() const {
    return has_game() ? game().rollback.confirmed_commands() : engine().journal().applied();
}

void Match::log(LogLevel level, const std::string& message) const {
    engine().kernel().log.write(level, "", message);
}

wire::Packet Match::new_update() const {
    wire::Packet packet;
    packet.mutable_update()->set_tick(engine().tick());
    for (std::uint32_t player = 0; player < game().log.players(); ++player) {
        packet.mutable_update()->add_known(game().log.known(player));
    }
    return packet;
}

std::uint64_t Match::progress() const {
    std::uint64_t sum = game().rollback.confirmed();
    for (std::uint32_t player = 0; player < game().log.players(); ++player) {
        sum += game().log.known(player);
    }
    return sum;
}

std::uint64_t Match::worlds_kept() const {
    return 2 * std::uint64_t{game().rules.window()} + ticks_in(1);
}

std::uint64_t Match::ticks_in(double seconds) const {
    return static_cast<std::uint64_t>(std::ceil(seconds * tick_rate()));
}

bool Match::is_at_last_tick() const {
    return has_game() && game().rollback.confirmed() >= last_tick_.value_or(UINT64_MAX);
}

} // namespace orrery::netplay
