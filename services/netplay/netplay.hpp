#pragma once

#include "net_settings.hpp"

#include "engine/engine.hpp"

#include <orrery/net.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace orrery {

namespace netplay {
class Link;
class Match;
} // namespace netplay

class Netplay;

/// `orrery.net/1`. It is made before the engine, whose modules look it up as they start.
class NetOffer {
public:
    NetOffer();
    NetOffer(const NetOffer&) = delete;
    NetOffer& operator=(const NetOffer&) = delete;
    ~NetOffer() = default;

    /// `options` with this among its interfaces.
    [[nodiscard]] EngineOptions in(EngineOptions options) const;

private:
    friend class Netplay;

    struct Request {
        std::string address;
        std::optional<std::uint32_t> players; ///< None to join.
    };

    void status(orr_net_status* status) const;
    void host(std::string_view address, std::uint32_t players);
    void join(std::string_view address);
    void leave();
    [[nodiscard]] orr_action read_unseated(std::string_view action) const;
    void ask(Request request);

    const Netplay* netplay_ = nullptr;
    bool leaves_ = false;
    std::optional<Request> request_;
    orr_net abi_ = table_for<orr_net>(*this);
};

/// Takes an engine into matches and out again. See docs/guides/netplay.md.
///
/// From `host` or `join` until the match ends, the engine is reserved, and only `play` makes ticks.
class Netplay {
public:
    using Duration = netplay::Duration;

    /// All may be empty.
    struct Events {
        /// The match has its world, which has replaced a guest's own.
        std::function<void(std::uint64_t start_tick, bool replaced)> began;

        /// Called with the engine at each confirmed tick. Returns false to leave the match there.
        std::function<bool()> confirmed;

        /// The engine is free again, at the last confirmed tick. After a fault, its next step makes
        /// the tick that faulted.
        std::function<void(const MatchEnd&)> ended;
    };

    /// `clock` is the wall clock if it is empty.
    Netplay(NetOffer& offer, Engine& engine, NetSettings settings,
            std::function<Duration()> clock = {});
    Netplay(const Netplay&) = delete;
    Netplay& operator=(const Netplay&) = delete;

    /// Leaves, and on the wall clock waits a little for its farewells to arrive.
    ~Netplay();

    /// For the next match.
    NetSettings& settings() { return settings_; }
    Events& events() { return events_; }

    /// A listener of the engine, or null, that is to hear only of confirmed ticks during a match.
    /// It takes the place of the last one, and this adds it to the engine and removes it.
    void set_recorder(EngineListener* recorder);

    /// If these throw, it is still offline.
    void host(const std::string& address, std::uint32_t players);
    void join(const std::string& address);
    void leave();

    [[nodiscard]] bool online() const { return match_ != nullptr; }

    /// Carries out what modules have asked for, and looks after connections that are closing. Call
    /// it once a frame, online or not.
    void serve();

    /// Offline: gives up on connections that are closing, as their transport may be reloaded.
    void hang_up();

    /// Online: hears the peers, rolls back if it must, and makes up to `ticks_due` ticks, or more
    /// to catch up. It ends the match once `last_tick` is confirmed and compared. Returns false
    /// while the world has to wait.
    bool play(std::uint64_t ticks_due, std::optional<std::uint64_t> last_tick = {},
              const std::function<void()>& on_tick = {});

    /// The share of real time at which ticks should fall due.
    [[nodiscard]] double pace() const;

    /// Call it before an offline tick. After a match, it lets go of what the players held.
    void resume_offline();

    /// Submits an action. In a match it sets the local player's, as a device would.
    void set_action(const SetAction& action);

    /// Frees the journal's commands before number `first_kept`, but for those that are still to
    /// come or that a rollback may undo.
    void forget_commands(std::size_t first_kept = SIZE_MAX);

    /// Calls `look` with the engine at the last confirmed tick; offline, as it is.
    void at_confirmed(const std::function<void()>& look);

    /// Its strings live until the match begins or ends.
    [[nodiscard]] orr_net_status status() const;

    /// See `orr_net::read_unseated`.
    [[nodiscard]] orr_action read_unseated(std::string_view action) const;

    /// Of this match, or of the last.
    [[nodiscard]] MatchCounts counts() const;

private:
    void open(const std::string& address, std::optional<std::uint32_t> players);
    void check_can_play() const;
    void close();
    void tend_closing();
    bool tell_confirmed();
    Duration now();

    NetOffer* offer_;
    Engine* engine_;
    NetSettings settings_;
    Events events_;
    EngineListener* recorder_ = nullptr;
    std::uint64_t first_tick_;

    bool on_wall_clock_;
    std::function<Duration()> clock_;
    Duration last_reading_;
    Duration now_ = std::chrono::seconds(1);

    std::unique_ptr<netplay::Link> link_;
    std::unique_ptr<netplay::Match> match_;
    Duration close_by_{};
    std::vector<SetAction> releases_;
    std::string address_;
    std::string error_;
    MatchCounts counts_;
};

} // namespace orrery
