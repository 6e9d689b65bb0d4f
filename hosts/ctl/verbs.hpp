#pragma once

#include "arguments.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace orrery {
class Client;
class Output;
} // namespace orrery

namespace orrery::ctl {

/// What a verb works with.
struct Console {
    const Client& host;
    const Output& output;
};

/// What the words after a verb name, so that the prompt can complete them.
enum class Operand { none, path, assignment, table, component_field, entity, action, file };

struct Verb {
    std::string_view name;
    std::string_view parameters;
    std::string_view help;
    void (*run)(const Console& console, Arguments& arguments);
    Operand operand = Operand::none;

    /// More options, which its usage shows but the list of verbs has no room for.
    std::string_view rare_options;

    [[nodiscard]] std::string usage() const;
};

/// Each group has a file of its name.
std::vector<Verb> time_verbs();
std::vector<Verb> world_verbs();
std::vector<Verb> physics_verbs();
std::vector<Verb> debug_verbs();
std::vector<Verb> engine_verbs();
std::vector<Verb> file_verbs();

std::vector<Verb> all_verbs();
std::string verb_help();

/// Throws, with a suggestion, if there is none of that name.
Verb find_verb(std::string_view name);

/// `words` starts with the verb's name. Ctrl-C makes it throw `Client::Cancelled`.
void run_verb(const Console& console, const std::vector<std::string>& words);

} // namespace orrery::ctl
