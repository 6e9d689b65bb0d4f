#pragma once

#include "netplay/net_settings.hpp"
#include "program/command_line.hpp"
#include "reflection/value.hpp"

#include <cstdint>
#include <optional>
#include <string>

namespace orrery {

/// The options of a match. The settings also serve one that a script starts.
struct NetOptions {
    std::string host;
    std::string join;
    std::string address_file;
    std::optional<std::uint64_t> players;
    std::optional<std::uint64_t> input_delay;
    std::optional<std::uint64_t> window;
    std::optional<std::uint64_t> timeout_seconds;
    bool spectate = false;
    std::string sim;
    std::string report_folder;

    void add_to(CommandLine& line);
    [[nodiscard]] bool asks_for_match() const { return !host.empty() || !join.empty(); }

    /// Throws for options that do not go together.
    [[nodiscard]] NetSettings settings() const;
};

/// For a run's report.
Value to_value(const MatchEnd& end, const MatchCounts& counts);

} // namespace orrery
