#pragma once

#include "net_sim.hpp"

#include "reflection/outcome.hpp"

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>

namespace orrery {

struct NetSettings {
    static constexpr std::uint32_t most_players = 4;
    static constexpr std::uint32_t longest_delay = 255;
    static constexpr std::uint32_t widest_window = 1000;

    /// In ticks: how long after it is read a device's input takes effect. A guest takes the host's.
    std::uint32_t input_delay = 2;

    /// The most ticks that a peer makes beyond the last whose input it has. Zero means those of a
    /// quarter of a second. A guest takes the host's.
    std::uint32_t window = 0;

    /// How long a peer may be silent, or hold the others up.
    netplay::Duration timeout = std::chrono::seconds(5);

    /// Whether a guest leaves the free seats to others.
    bool watches = false;

    netplay::NetSim sim;

    /// Where the host writes a mismatch report; empty for the working directory.
    std::filesystem::path report_folder;
};

/// Why a match is over.
struct MatchEnd {
    Outcome outcome = Outcome::success; ///< If this peer left, or came to its last tick.
    std::string message;
    std::filesystem::path report; ///< At the host, after a mismatch.
};

struct MatchCounts {
    std::uint64_t rollbacks = 0;
    std::uint64_t resimulated_ticks = 0;
    std::uint64_t dropped_packets = 0; ///< Malformed, out of place, or too many.
};

} // namespace orrery
