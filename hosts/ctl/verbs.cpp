#include "verbs.hpp"

#include "interrupt.hpp"

#include "program/program.hpp"
#include "protocol/wire_value.hpp"
#include "remote/client.hpp"

#include <orrery/suggestion.hpp>

#include <fmt/core.h>

namespace orrery::ctl {
namespace {

std::vector<std::vector<Verb>> groups() {
    return {time_verbs(),  world_verbs(),  physics_verbs(),
            debug_verbs(), engine_verbs(), file_verbs()};
}

std::string joined(std::string_view first, std::string_view second) {
    return fmt::format("{}{}{}", first, second.empty() ? "" : " ", second);
}

void help(const Console& console, Arguments& arguments) {
    std::string text = verb_help();
    for (const std::string& name : arguments.words(0, 1)) {
        const Verb verb = find_verb(name);
        text = fmt::format("{}\n  {}\n", verb.usage(), verb.help);
    }
    console.output.print(Value::Table{{"help", text}}, text);
}

} // namespace

std::string Verb::usage() const {
    return joined(joined(name, parameters), rare_options);
}

std::vector<Verb> all_verbs() {
    std::vector<Verb> verbs;
    for (const std::vector<Verb>& group : groups()) {
        verbs.insert(verbs.end(), group.begin(), group.end());
    }
    verbs.push_back({"help", "[VERB]", "List the verbs, or describe one", help});
    return verbs;
}

std::string verb_help() {
    std::vector<std::vector<std::string>> rows;
    for (const std::vector<Verb>& group : groups()) {
        for (const Verb& verb : group) {
            rows.push_back({"  " + joined(verb.name, verb.parameters), std::string(verb.help)});
        }
        rows.emplace_back();
    }
    return "Verbs:\n" + as_columns(rows) +
           "With no verb there is a prompt, where Tab completes, Ctrl-C cancels and exit leaves.\n"
           "Lines that do not come from a terminal are run as a script.";
}

Verb find_verb(std::string_view name) {
    std::vector<std::string_view> known;
    for (const Verb& verb : all_verbs()) {
        if (verb.name == name) {
            return verb;
        }
        known.push_back(verb.name);
    }
    throw Error(fmt::format("there is no verb \"{}\"{}", name, suggest(name, known)));
}

void run_verb(const Console& console, const std::vector<std::string>& words) {
    const Verb verb = find_verb(words.front());
    for (const std::string& word : words) {
        if (verb.operand != Operand::file && as_utf8(word) != word) {
            throw Error(fmt::format("\"{}\" is not UTF-8", as_utf8(word)));
        }
    }
    Arguments arguments(verb.usage(), {words.begin() + 1, words.end()});
    const InterruptScope scope;
    verb.run(console, arguments);
    // A quick verb ends before it looks, but a script of them must stop all the same.
    if (take_interrupt()) {
        throw Client::Cancelled();
    }
}

} // namespace orrery::ctl
