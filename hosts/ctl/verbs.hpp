#pragma once

#include "arguments.hpp"

#include "program/program.hpp"
#include "remote/client.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace orrery::ctl {

/// What a verb works with.
struct Console {
    const Client& host;
    const Output& output;
};

struct Verb {
    std::string_view name;
    std::string_view parameters;
    std::string_view help;
    void (*run)(const Console& console, Arguments& arguments);
};

/// Those that move through time, and those that read and change the world.
std::vector<Verb> time_verbs();
std::vector<Verb> world_verbs();

std::vector<Verb> all_verbs();
std::string verb_help();

/// `words` starts with the verb's name.
void run_verb(const Console& console, const std::vector<std::string>& words);

} // namespace orrery::ctl
