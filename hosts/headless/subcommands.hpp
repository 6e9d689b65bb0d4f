// The subcommands of `orrery`. Each function adds one to the command line.
#pragma once

#include "program/command_line.hpp"
#include "program/program.hpp"

#include <functional>

namespace orrery {

struct Subcommand {
    CommandLine line;

    /// Call it after parsing, if `line` was chosen.
    std::function<Outcome(const Output&)> run;
};

Subcommand add_run_command(CommandLine& program);
Subcommand add_verify_command(CommandLine& program);

} // namespace orrery
