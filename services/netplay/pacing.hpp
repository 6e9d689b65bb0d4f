#pragma once

#include "net_sim.hpp"
#include "packet.hpp"

#include <cstdint>
#include <optional>

namespace orrery::netplay {

/// The timing of one connection: when to send, the ping, and how far this side is ahead.
class Pacing {
public:
    /// `progress` is any number that grows when there is news for the other side.
    [[nodiscard]] bool is_due(Duration now, std::uint64_t progress) const;
    void stamp(wire::Update& update, Duration now, std::uint64_t progress);

    /// `tick` is the last that this side has made.
    void hear(const wire::Update& update, Duration now, std::uint64_t tick,
              std::uint32_t tick_rate);

    [[nodiscard]] double ping_seconds() const { return ping_seconds_.value_or(0); }

    /// The share of real time at which to run, so that the other side draws level.
    [[nodiscard]] double pace(std::uint32_t tick_rate) const;

private:
    Duration last_sent_{};
    std::uint64_t progress_ = 0;
    std::uint64_t their_time_ = 0;
    Duration heard_at_{};
    std::optional<double> ping_seconds_;
    double lead_seconds_ = 0;
};

} // namespace orrery::netplay
