#pragma once

#include "net_options.hpp"

#include "inspection/server.hpp"
#include "program/command_line.hpp"
#include "verification/checks.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace orrery {

/// What a CI job asks of a run.
struct CheckOptions : Conditions {
    std::string junit;

    void add_to(CommandLine& line);
};

/// The options that say how long a world runs, who may steer it, and what is reported and kept.
struct RunOptions {
    std::optional<std::uint64_t> ticks;
    std::optional<std::uint64_t> hash_every;
    std::vector<std::string> gets;
    CheckOptions checks;
    std::string save;
    std::string record;

    /// The files that the run is fed from. A recording replaces one only after a run that succeeds.
    std::vector<std::string> sources;

    NetOptions net;
    ServerOptions server;
    std::string address_file;
    bool paused = false;
    bool watch = false;
    std::optional<std::uint64_t> history_mebibytes;

    /// Whether someone attends to the run, which then goes on in real time.
    [[nodiscard]] bool is_attended() const { return watch || !server.address.empty(); }

    void add_to(CommandLine& line);

    /// Only the options for what is reported and kept.
    void add_results_to(CommandLine& line);
};

} // namespace orrery
