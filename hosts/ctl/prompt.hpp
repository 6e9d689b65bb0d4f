// Runs verbs a line at a time, until "exit", "quit" or the end of standard input.
#pragma once

#include "verbs.hpp"

namespace orrery::ctl {

/// For a person at a terminal. An error or Ctrl-C ends only its own line.
void run_prompt(const Console& console);

/// For a file or a pipe. Throws the first failure, with the number of its line.
void run_script(const Console& console);

} // namespace orrery::ctl
