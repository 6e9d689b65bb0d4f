// The subcommands of `orrery`. Each function adds one to the command line.
#pragma once

#include "program/command_line.hpp"
#include "program/program.hpp"

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace orrery {

/// How long a run is if nothing says.
inline constexpr std::uint64_t usual_ticks = 600;

struct Subcommand {
    CommandLine line;

    /// Call it after parsing, if `line` was chosen.
    std::function<Outcome(const Output&)> run;
};

Subcommand add_new_command(CommandLine& program);
Subcommand add_pack_command(CommandLine& program);
Subcommand add_run_command(CommandLine& program);
Subcommand add_replay_command(CommandLine& program);
Subcommand add_diff_command(CommandLine& program);
Subcommand add_info_command(CommandLine& program);

/// These start the program again with the same `arguments`.
Subcommand add_check_plugin_command(CommandLine& program,
                                    const std::vector<std::string>& arguments);
Subcommand add_sweep_command(CommandLine& program, const std::vector<std::string>& arguments);
Subcommand add_verify_command(CommandLine& program, const std::vector<std::string>& arguments);

} // namespace orrery
