#include "netplay.hpp"

#include "enet_transport.hpp"
#include "match.hpp"

#include "kernel/clock.hpp"

#include <orrery/input.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <thread>

namespace orrery {
namespace {

using namespace std::chrono_literals;
using netplay::Link;

/// How long one call of `play` goes on making ticks.
constexpr auto slice = 30ms;

/// How long farewells may take to arrive.
constexpr auto longest_closing = 2s;

Netplay::Duration wall_time() {
    return std::chrono::steady_clock::now().time_since_epoch();
}

void check_players(std::uint32_t players) {
    if (players < 2 || players > NetSettings::most_players) {
        throw Error(
            fmt::format("a match has 2 to {} players, not {}", NetSettings::most_players, players));
    }
}

/// A plugin's, if there is one.
std::shared_ptr<const orr_transport> transport_of(const Engine& engine) {
    const auto* provided = engine.find<orr_transport>();
    if (provided == nullptr) {
        return netplay::make_enet_transport();
    }
    for (const auto& module : engine.modules().all()) {
        if (lists(module->descriptor().provides, ORR_TRANSPORT_ID) &&
            module->descriptor().kind != ORR_MODULE_PRESENTATION) {
            throw Error(fmt::format("module \"{}\" is a transport, so it must be of kind "
                                    "presentation",
                                    module->name()));
        }
    }
    return {std::shared_ptr<void>(), provided};
}

} // namespace

NetOffer::NetOffer() {
    abi_.status = method<&NetOffer::status>;
    abi_.host = method<&NetOffer::host>;
    abi_.join = method<&NetOffer::join>;
    abi_.leave = method<&NetOffer::leave>;
    abi_.read_unseated = method<&NetOffer::read_unseated>;
}

EngineOptions NetOffer::in(EngineOptions options) const {
    options.interfaces.emplace(ORR_NET_ID, &abi_);
    return options;
}

void NetOffer::status(orr_net_status* status) const {
    *status = netplay_ != nullptr ? netplay_->status() : orr_net_status{};
    if (request_) {
        *status = {.state = ORR_NET_WAITING, .address = to_abi(request_->address)};
    }
}

void NetOffer::host(std::string_view address, std::uint32_t players) {
    check_players(players);
    ask({std::string(address), players});
}

void NetOffer::join(std::string_view address) {
    ask({std::string(address)});
}

void NetOffer::leave() {
    leaves_ = true;
    request_.reset();
}

orr_action NetOffer::read_unseated(std::string_view action) const {
    return netplay_ != nullptr ? netplay_->read_unseated(action) : orr_action{};
}

void NetOffer::ask(Request request) {
    if (request_ || (netplay_ != nullptr && netplay_->online() && !leaves_)) {
        throw Error(netplay::reservation);
    }
    request_ = std::move(request);
}

Netplay::Netplay(NetOffer& offer, Engine& engine, NetSettings settings,
                 std::function<Duration()> clock)
    : offer_(&offer), engine_(&engine), settings_(std::move(settings)), first_tick_(engine.tick()),
      on_wall_clock_(!clock), clock_(clock ? std::move(clock) : wall_time),
      last_reading_(clock_()) {
    offer.netplay_ = this;
}

Netplay::~Netplay() {
    events_ = {};
    set_recorder(nullptr);
    try {
        leave();
    } catch (const std::exception& failure) {
        engine_->kernel().log.write(LogLevel::error, "", failure.what());
    }
    while (link_ != nullptr && !online() && on_wall_clock_) {
        std::this_thread::sleep_for(1ms);
        tend_closing();
    }
    offer_->netplay_ = nullptr;
}

/// Time that this process spent suspended or busy is not held against its peers.
Netplay::Duration Netplay::now() {
    const Duration reading = clock_();
    now_ += std::min(reading - std::exchange(last_reading_, reading), Clock::longest_catch_up);
    return now_;
}

void Netplay::set_recorder(EngineListener* recorder) {
    if (recorder_ != nullptr) {
        engine_->remove_listener(*recorder_);
    }
    recorder_ = recorder;
    if (recorder_ != nullptr && !online()) {
        engine_->add_listener(*recorder_);
    }
}

void Netplay::host(const std::string& address, std::uint32_t players) {
    check_players(players);
    open(address, players);
    engine_->kernel().log.write(LogLevel::info, "",
                                fmt::format("hosting {} players on {}", players, address_));
}

void Netplay::join(const std::string& address) {
    open(address, std::nullopt);
}

void Netplay::check_can_play() const {
    constexpr std::string_view deed = "play a match";
    engine_->check_unreserved(deed);
    engine_->check_between_ticks(deed);
    engine_->check_exact(deed);
    if (engine_->find<orr_input>() == nullptr) {
        throw Error("cannot play a match without an input subsystem");
    }
    if (settings_.input_delay > NetSettings::longest_delay ||
        settings_.window > NetSettings::widest_window) {
        throw Error(fmt::format("the input delay is {} ticks at most, and the rollback window {}",
                                NetSettings::longest_delay, NetSettings::widest_window));
    }
}

void Netplay::open(const std::string& address, std::optional<std::uint32_t> players) {
    check_can_play();
    resume_offline();
    netplay::LocalInput input(*engine_, engine_->tick() != first_tick_);
    link_.reset();
    link_ = std::make_unique<Link>(transport_of(*engine_),
                                   players ? Link::Role::host : Link::Role::guest, address,
                                   settings_.sim);
    engine_->drop_future();
    const auto began = [this](std::uint64_t start_tick, bool replaced) {
        if (events_.began) {
            events_.began(start_tick, replaced);
        }
    };
    netplay::Match::Parts parts{engine_, link_.get(), settings_, std::move(input), now(), began};
    match_ = players ? make_host(std::move(parts), *players) : make_guest(std::move(parts));
    engine_->reserve(netplay::reservation);
    set_recorder(recorder_);
    address_ = link_->address();
    error_.clear();
}

void Netplay::leave() {
    if (online()) {
        close();
    }
}

void Netplay::close() {
    engine_->reserve("");
    match_->close();
    const MatchEnd end = *match_->end();
    releases_ = match_->releases();
    counts_ = match_->counts();
    match_.reset();
    set_recorder(recorder_);
    close_by_ = now() + longest_closing;
    address_.clear();
    error_ = end.message;
    if (!error_.empty()) {
        engine_->kernel().log.write(LogLevel::error, "", error_);
    }
    if (events_.ended) {
        events_.ended(end);
    }
}

void Netplay::serve() {
    if (engine_->mid_tick()) {
        return;
    }
    if (std::exchange(offer_->leaves_, false)) {
        leave();
    }
    if (offer_->request_) {
        const NetOffer::Request request = *offer_->request_;
        offer_->request_.reset();
        try {
            request.players ? host(request.address, *request.players) : join(request.address);
        } catch (const Error& error) {
            error_ = error.what();
            engine_->kernel().log.write(LogLevel::error, "", error_);
        }
    }
    if (link_ != nullptr && !online()) {
        tend_closing();
    }
}

void Netplay::hang_up() {
    if (!online()) {
        link_.reset();
    }
}

void Netplay::tend_closing() {
    link_->receive(now(), [this](const Link::Event& event) {
        if (event.kind == ORR_PEER_CONNECTED) {
            link_->send_farewell(event.peer, netplay::wire::Farewell::LEAVES, "the match is over");
        }
    });
    link_->flush();
    if (link_->is_idle() || now_ >= close_by_) {
        link_.reset();
    }
}

bool Netplay::play(std::uint64_t ticks_due, std::optional<std::uint64_t> last_tick,
                   const std::function<void()>& on_tick) {
    const Duration deadline = clock_() + slice;
    netplay::Match::Turn turn{now(), ticks_due, last_tick};
    turn.on_tick = [&] {
        if (on_tick) {
            on_tick();
        }
        return clock_() < deadline;
    };
    if (recorder_ != nullptr || events_.confirmed) {
        turn.on_confirmed = [this] { return tell_confirmed(); };
    }
    const bool goes_on = match_->play(turn);
    if (match_->end()) {
        close();
    }
    return goes_on;
}

bool Netplay::tell_confirmed() {
    if (recorder_ != nullptr) {
        recorder_->before_tick(*engine_);
        recorder_->after_tick(*engine_);
    }
    return !events_.confirmed || events_.confirmed();
}

double Netplay::pace() const {
    return online() ? match_->pace() : 1;
}

void Netplay::resume_offline() {
    if (!releases_.empty() && !engine_->mid_tick() &&
        engine_->journal().horizon() <= engine_->tick()) {
        for (const SetAction& action : std::exchange(releases_, {})) {
            engine_->submit(action);
        }
    }
}

void Netplay::forget_commands(std::size_t first_kept) {
    const std::size_t settled =
        online() ? match_->confirmed_commands() : engine_->journal().applied();
    engine_->forget_before({.journal_applied = std::min(first_kept, settled)});
}

void Netplay::set_action(const SetAction& action) {
    if (!online()) {
        resume_offline();
        engine_->submit(action);
        return;
    }
    engine_->scene().check_action(action.action);
    if (action.player != 0 && action.player != status().local_player) {
        throw Error(fmt::format("cannot set an action of player {}: in a match, only the local "
                                "player's can be set",
                                action.player));
    }
    if (action.action == netplay::connected_action) {
        throw Error("only the match sets the action \"connected\"");
    }
    if (!std::isfinite(action.value)) {
        throw Error("an action's value must be a finite number");
    }
    match_->input().set(action.action, action.value);
}

void Netplay::at_confirmed(const std::function<void()>& look) {
    online() ? match_->at_confirmed(look) : look();
}

orr_net_status Netplay::status() const {
    orr_net_status status = online() ? match_->status() : orr_net_status{};
    status.address = to_abi(address_);
    status.error = to_abi(error_);
    return status;
}

orr_action Netplay::read_unseated(std::string_view action) const {
    return online() ? match_->input().read_idle(std::string(action)) : orr_action{};
}

MatchCounts Netplay::counts() const {
    return online() ? match_->counts() : counts_;
}

} // namespace orrery
