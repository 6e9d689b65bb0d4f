#pragma once

#include "packet.hpp"

#include "engine/command.hpp"
#include "scene/scene.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::netplay {

/// The action that tells a world who plays.
inline constexpr std::string_view connected_action = "connected";

struct Change {
    /// Stands for the seat itself: a value of 1 takes it and 0 frees it. Both release every action.
    static constexpr std::uint32_t seat = 0;

    std::uint32_t action = 0;
    float value = 0;
};

/// One seat's input for one tick.
using Frame = std::vector<Change>;

/// Every seat's input, as far as it is known here. What is in it is final.
class InputLog {
public:
    /// It starts with the tick after `tick`.
    InputLog(const Scene& scene, std::uint32_t players, std::uint64_t tick);

    [[nodiscard]] std::uint32_t players() const {
        return static_cast<std::uint32_t>(seats_.size());
    }

    /// By number.
    [[nodiscard]] const std::vector<std::string>& actions() const { return actions_; }

    /// None unless it is an action that a player may set.
    [[nodiscard]] std::optional<std::uint32_t> number_of(std::string_view action) const;

    /// The last tick whose input is known, for one seat and for all.
    [[nodiscard]] std::uint64_t known(std::uint32_t player) const { return seats_[player].known; }
    [[nodiscard]] std::uint64_t complete() const;

    /// By tick, without the empty ones.
    [[nodiscard]] const std::map<std::uint64_t, Frame>& frames(std::uint32_t player) const {
        return seats_[player].frames;
    }

    /// What the journal gets for a tick. A seat whose input is not known is taken to change
    /// nothing. The order is that of a scene's `[[input]]`: by action, then by player.
    [[nodiscard]] std::vector<SetAction> commands(std::uint64_t tick) const;

    /// Those that let go of every action of a seat.
    void add_releases(std::uint32_t player, bool taken, std::vector<SetAction>& commands) const;

    void append(std::uint32_t player, Frame frame);

    /// Appends empty frames until `tick` is known.
    void pad(std::uint32_t player, std::uint64_t tick);

    /// Whether the stream's seat and actions exist, it leaves no gap, and it ends by `limit`.
    [[nodiscard]] bool fits(const wire::Update::Stream& stream, std::uint64_t limit) const;

    /// Appends what is new in a stream that fits.
    void take(const wire::Update::Stream& stream);

    /// Adds a stream of the ticks after `after` and up to `last`, or of as many as a stream holds.
    void write(std::uint32_t player, std::uint64_t after, std::uint64_t last,
               wire::Update& update) const;

    void forget_through(std::uint64_t tick);

private:
    struct Seat {
        std::uint64_t known = 0;
        std::map<std::uint64_t, Frame> frames;
    };

    std::vector<std::string> actions_{std::string(connected_action)};
    bool tells_connected_;
    std::vector<Seat> seats_;
};

} // namespace orrery::netplay
