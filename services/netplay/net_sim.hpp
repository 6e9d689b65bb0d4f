// A bad network, on purpose.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <string_view>

namespace orrery::netplay {

using Duration = std::chrono::nanoseconds;

/// What happens to each message that this peer sends.
struct NetSim {
    Duration delay{};
    Duration jitter{}; ///< The delay varies by up to this, each way, which reorders messages.
    double loss = 0;   ///< From 0 to below 1.
};

/// Reads "delay=100ms,jitter=20ms,loss=10%", with any of its parts.
NetSim parse_net_sim(std::string_view text);

/// Holds messages back as a `NetSim` says. A reliable one keeps its turn, and its loss costs a
/// round trip.
class DelayLine {
public:
    struct Item {
        std::uint32_t peer = 0;
        bool reliable = false;
        std::optional<std::string> message; ///< None to end the connection.
    };

    DelayLine(const NetSim& sim, std::uint32_t seed) : sim_(sim), random_(seed) {}

    void add(Item item, Duration now);
    std::optional<Item> take_due(Duration now);
    void forget(std::uint32_t peer);

private:
    double draw() { return std::uniform_real_distribution<double>()(random_); }

    NetSim sim_;
    std::mt19937 random_;
    std::multimap<Duration, Item> items_;
    std::map<std::uint32_t, Duration> last_reliable_;
};

} // namespace orrery::netplay
