#include "verbs.hpp"

#include "reflection/suggestion.hpp"

#include <fmt/core.h>

namespace orrery::ctl {
namespace {

std::string usage_of(const Verb& verb) {
    return fmt::format("{}{}{}", verb.name, verb.parameters.empty() ? "" : " ", verb.parameters);
}

} // namespace

std::vector<Verb> all_verbs() {
    std::vector<Verb> verbs;
    for (const std::vector<Verb>& group : {time_verbs(), world_verbs()}) {
        verbs.insert(verbs.end(), group.begin(), group.end());
    }
    return verbs;
}

std::string verb_help() {
    std::vector<std::vector<std::string>> rows;
    for (const Verb& verb : all_verbs()) {
        rows.push_back({"  " + usage_of(verb), std::string(verb.help)});
    }
    return "Verbs:\n" + as_columns(rows);
}

void run_verb(const Console& console, const std::vector<std::string>& words) {
    std::vector<std::string_view> known;
    for (const Verb& verb : all_verbs()) {
        if (verb.name == words.front()) {
            Arguments arguments(usage_of(verb), {words.begin() + 1, words.end()});
            verb.run(console, arguments);
            return;
        }
        known.push_back(verb.name);
    }
    throw Error(
        fmt::format("there is no verb \"{}\"{}", words.front(), suggest(words.front(), known)));
}

} // namespace orrery::ctl
