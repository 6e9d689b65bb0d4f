#include "sweep_report.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace orrery {
namespace {

using sweep::Exhibit;
using sweep::Plan;
using sweep::Tally;

constexpr std::size_t most_seeds_shown = 10;
constexpr std::size_t most_inputs_shown = 12;

std::string counted(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string indented(const std::string& text) {
    std::string result;
    for (const char c : text) {
        result += result.empty() || result.back() == '\n' ? "  " : "";
        result += c;
    }
    return result;
}

std::string describe_input(const Value& input) {
    const std::uint64_t tick = sweep::number_in(input, "tick");
    const Value* value = input.find("value");
    if (value == nullptr) {
        return fmt::format("tick {}: {}\n", tick, sweep::text_in(input, "command"));
    }
    const std::uint64_t player = sweep::number_in(input, "player");
    return fmt::format("tick {}: {} = {:g}{}\n", tick, sweep::text_in(input, "action"),
                       value->number().value_or(0),
                       player != 0 ? fmt::format(" for player {}", player) : "");
}

std::string describe_exhibit(const Plan& plan, const Exhibit& exhibit) {
    std::string text = fmt::format("seed {}", exhibit.seed);
    if (exhibit.original_inputs != 0) {
        text += fmt::format(", with {} of its {}", exhibit.shrunk_inputs,
                            counted(exhibit.original_inputs, "input"));
    }
    text += ":\n";
    const std::size_t shown = std::min(exhibit.inputs.size(), most_inputs_shown);
    for (const Value& input : std::span(exhibit.inputs).first(shown)) {
        text += indented(describe_input(input));
    }
    text += shown < exhibit.shrunk_inputs ? "  ...\n" : "";
    text += indented(exhibit.mishap.message) + '\n';
    if (!exhibit.recurs) {
        text += "it did not fail so when it was run again; orrery verify may find out why\n";
    }
    return text + (exhibit.is_recorded
                       ? fmt::format("recorded in {}\n", plan.recording_of(exhibit.seed).string())
                       : "there is no recording, as it failed before its first tick\n");
}

std::string describe_cause(const Plan& plan, const Tally& tally, const Tally::Cause& cause) {
    const std::size_t shown = std::min(cause.seeds.size(), most_seeds_shown);
    const Exhibit* best = tally.best_exhibit(cause);
    const bool are_all_kept = cause.seeds.size() <= plan.keep || plan.keep == 0;
    return fmt::format("{}{}: {}{}\n{}", counted(cause.seeds.size(), "seed"),
                       are_all_kept ? "" : fmt::format(", the first {} kept", plan.keep),
                       fmt::join(std::span(cause.seeds).first(shown), ", "),
                       shown < cause.seeds.size() ? ", ..." : "",
                       best != nullptr ? describe_exhibit(plan, *best)
                                       : cause.first.message + '\n');
}

std::string summary_of(const Tally& tally) {
    if (tally.failures().empty()) {
        return fmt::format("{}, no failure", counted(tally.runs(), "run"));
    }
    return fmt::format("{}, {} failed, of {}", counted(tally.runs(), "run"),
                       tally.failures().size(), counted(tally.causes().size(), "cause"));
}

std::string sweep_text(const Plan& plan, const Tally& tally) {
    std::string text;
    for (const Tally::Cause& cause : tally.causes()) {
        text += fmt::format("FAIL  {}\n{}\n", cause.first.cause,
                            indented(describe_cause(plan, tally, cause)));
    }
    return text + summary_of(tally);
}

Value recording_value(const Plan& plan, const Exhibit* exhibit) {
    return exhibit != nullptr && exhibit->is_recorded
               ? Value(plan.recording_of(exhibit->seed).string())
               : Value();
}

Value failure_value(const Plan& plan, const Tally& tally, const Tally::Failed& failed) {
    const Exhibit* exhibit = tally.exhibit_of(failed.seed);
    Value value = Value::Table{{"seed", failed.seed},
                               {"tick", failed.tick},
                               {"kind", tally.causes()[failed.cause].first.kind},
                               {"cause", failed.cause},
                               {"recording", recording_value(plan, exhibit)}};
    if (exhibit != nullptr) {
        value.set("recurs", exhibit->recurs);
        value.set("input_count", exhibit->original_inputs);
        value.set("shrunk", Value::Table{{"tick", exhibit->mishap.tick},
                                         {"message", exhibit->mishap.message},
                                         {"input_count", exhibit->shrunk_inputs},
                                         {"inputs", exhibit->inputs},
                                         {"runs", exhibit->runs}});
    }
    return value;
}

Value sweep_value(const Plan& plan, const Tally& tally) {
    Value::List causes;
    for (const Tally::Cause& cause : tally.causes()) {
        causes.emplace_back(
            Value::Table{{"kind", cause.first.kind},
                         {"title", cause.first.cause},
                         {"message", cause.first.message},
                         {"seeds", Value::List(cause.seeds.begin(), cause.seeds.end())},
                         {"recording", recording_value(plan, tally.best_exhibit(cause))}});
    }
    Value::List failures;
    for (const Tally::Failed& failed : tally.failures()) {
        failures.push_back(failure_value(plan, tally, failed));
    }
    Value::Table hashes;
    for (const std::optional<std::uint64_t>& hash : tally.hashes()) {
        hashes.emplace_back(std::to_string(plan.seeds.first + hashes.size()),
                            hash ? Value(hash_text(*hash)) : Value());
    }
    Value value = Value::Table{{"ok", failures.empty()}, {"runs", tally.runs()}};
    value.set("causes", std::move(causes));
    value.set("failures", std::move(failures));
    value.set("hashes", std::move(hashes));
    return value;
}

/// A case for each cause, so that one bug is one failed test, and one for the seeds that passed.
std::vector<CheckResult> junit_cases(const Plan& plan, const Tally& tally) {
    std::vector<CheckResult> results;
    if (tally.failures().size() < tally.runs()) {
        results.push_back(
            {fmt::format("seeds {}..{}{}", plan.seeds.first, plan.seeds.last,
                         tally.failures().empty() ? "" : ", but for those that fail")});
    }
    for (const Tally::Cause& cause : tally.causes()) {
        results.push_back({cause.first.cause, describe_cause(plan, tally, cause)});
    }
    return results;
}

} // namespace

Outcome report_sweep(const Plan& plan, const Tally& tally, const JunitReport& junit,
                     const Output& output) {
    junit.write(junit_cases(plan, tally));
    output.print(output.json() ? sweep_value(plan, tally) : Value(), sweep_text(plan, tally));

    const bool faulted = std::ranges::any_of(tally.causes(), [](const Tally::Cause& cause) {
        return cause.first.kind != sweep::kind::assertion;
    });
    if (faulted) {
        return Outcome::game_faulted;
    }
    return tally.failures().empty() ? Outcome::success : Outcome::check_failed;
}

} // namespace orrery
