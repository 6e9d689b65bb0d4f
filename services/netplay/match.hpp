#pragma once

#include "input_log.hpp"
#include "link.hpp"
#include "local_input.hpp"
#include "net_settings.hpp"
#include "rollback.hpp"

#include <orrery/abi/net.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace orrery::netplay {

inline constexpr const char* reservation = "a match is under way; leave it first";

/// What a host and a guest have in common: a world that runs on everyone's input.
class Match {
public:
    struct Parts {
        Engine* engine;
        Link* link;
        NetSettings settings;
        LocalInput input;
        Duration now;

        /// Called once the world is the one that the match goes on from here.
        std::function<void(std::uint64_t start_tick, bool replaced)> on_world;
    };

    struct Turn {
        Duration now;
        std::uint64_t ticks_due = 0;
        std::optional<std::uint64_t> last_tick;

        /// After each new tick. Returns false if there is no time for another.
        std::function<bool()> on_tick;

        /// As for `Rollback::confirm`.
        std::function<bool()> on_confirmed;
    };

    explicit Match(Parts parts);
    Match(const Match&) = delete;
    Match& operator=(const Match&) = delete;
    virtual ~Match() = default;

    /// Hears the peers, corrects the world, makes the ticks that it may, and tells the peers.
    /// Returns false if a tick that was due had to wait.
    bool play(const Turn& turn);

    /// Set once it is over.
    [[nodiscard]] const std::optional<MatchEnd>& end() const { return end_; }

    /// Ends it if it is not over, tells the peers, and takes the world to its confirmed tick.
    void close();

    /// The commands that give the world back to this machine's devices.
    [[nodiscard]] std::vector<SetAction> releases() const;

    /// The share of real time at which to run.
    [[nodiscard]] double pace() const;

    [[nodiscard]] orr_net_status status() const;
    [[nodiscard]] MatchCounts counts() const;
    LocalInput& input() { return parts_.input; }

    /// Calls `look` with the engine at the last confirmed tick.
    void at_confirmed(const std::function<void()>& look);

    /// How many of the journal's commands no rollback can undo.
    [[nodiscard]] std::size_t confirmed_commands() const;

protected:
    /// What is known once there is a world.
    struct Game {
        Game(Engine& engine, const wire::Welcome& welcome)
            : rules(welcome), log(engine.scene(), welcome.players(), engine.tick()),
              rollback(engine, log) {}

        wire::Welcome rules;
        InputLog log;
        Rollback rollback;
        bool started = false;
        std::optional<std::uint32_t> player;
        std::optional<std::uint64_t> first_tick; ///< Of this peer's own input.
    };

    virtual void hear(const Link::Event& event) = 0;

    /// Looks after the connections, once a turn, after its ticks.
    virtual void tend() = 0;
    virtual void take_leave() = 0;
    virtual void speak_for_empty_seats() {}

    /// Whether to make no more ticks for now, for a reason other than the window.
    [[nodiscard]] virtual bool holds_back() const = 0;

    [[nodiscard]] virtual std::uint64_t last_to_confirm() const { return UINT64_MAX; }

    /// The ticks to make this turn, whatever the clock says.
    [[nodiscard]] virtual std::uint64_t ticks_owed() const { return 0; }
    [[nodiscard]] virtual double pace_of_players() const = 0;
    [[nodiscard]] virtual std::uint32_t connected() const = 0;
    [[nodiscard]] virtual double ping_seconds() const = 0;

    void begin(const wire::Welcome& rules, bool replaced);

    /// The first call counts.
    void finish(MatchEnd end);
    void log(LogLevel level, const std::string& message) const;

    /// An update with this side's tick and what it knows, and a number that grows with those.
    [[nodiscard]] wire::Packet new_update() const;
    [[nodiscard]] std::uint64_t progress() const;

    /// How many confirmed worlds are kept while their hashes are compared.
    [[nodiscard]] std::uint64_t worlds_kept() const;
    [[nodiscard]] std::uint64_t ticks_in(double seconds) const;
    [[nodiscard]] bool is_at_last_tick() const;

    [[nodiscard]] Engine& engine() const { return *parts_.engine; }
    [[nodiscard]] Link& link() const { return *parts_.link; }
    [[nodiscard]] const NetSettings& settings() const { return parts_.settings; }
    [[nodiscard]] Duration now() const { return parts_.now; }
    [[nodiscard]] std::uint32_t tick_rate() const { return engine().clock().tick_rate; }
    [[nodiscard]] bool has_game() const { return game_ != nullptr; }
    [[nodiscard]] Game& game() const { return *game_; }

private:
    bool make_ticks(const Turn& turn);
    [[nodiscard]] bool may_step() const;
    void add_own_input();
    [[nodiscard]] std::uint64_t backlog() const;
    [[nodiscard]] std::uint64_t wanted_backlog() const;

    Parts parts_;
    std::unique_ptr<Game> game_;
    std::optional<std::uint64_t> last_tick_;
    std::optional<MatchEnd> end_;
};

std::unique_ptr<Match> make_host(Match::Parts parts, std::uint32_t players);
std::unique_ptr<Match> make_guest(Match::Parts parts);

} // namespace orrery::netplay
