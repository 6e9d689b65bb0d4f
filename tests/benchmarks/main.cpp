#include "comparison.hpp"

#include "program/command_line.hpp"
#include "program/program.hpp"

#include <orrery/suggestion.hpp>

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace orrery::bench {
namespace {

struct Benchmark {
    std::string_view name;
    std::vector<Row> (*run)(const Choice&);
};

constexpr std::array benchmarks{
    Benchmark{"state", state_benchmark},     Benchmark{"timeline", timeline_benchmark},
    Benchmark{"physics", physics_benchmark}, Benchmark{"animation", animation_benchmark},
    Benchmark{"audio", audio_benchmark},     Benchmark{"reload", reload_benchmark},
    Benchmark{"render", render_benchmark},   Benchmark{"life", life_benchmark},
    Benchmark{"swarm", swarm_benchmark},     Benchmark{"script", script_benchmark},
    Benchmark{"studio", studio_benchmark},   Benchmark{"rollback", rollback_benchmark},
    Benchmark{"history", history_benchmark}, Benchmark{"recording", recording_benchmark},
    Benchmark{"scaling", scaling_benchmark}, Benchmark{"sweep", sweep_benchmark}};

std::string figure(double value, const std::string& unit) {
    if (unit != "s") {
        return fmt::format("{:.4g} {}", value, unit);
    }
    return std::abs(value) >= 1e-3 ? fmt::format("{:.2f} ms", value * 1e3)
                                   : fmt::format("{:.2f} us", value * 1e6);
}

bool meets_target(const Row& row) {
    return !row.target || row.ratio <= *row.target;
}

std::vector<std::string> cells_of(const Row& row) {
    if (!row.skipped.empty()) {
        return {row.measure, "", "", "", "", "", "skipped: " + row.skipped};
    }
    const std::string verdict = meets_target(row) ? "met" : "MISSED";
    return {row.measure,
            figure(row.ours, row.unit),
            row.peer,
            figure(row.theirs, row.unit),
            fmt::format("{:.3g}", row.ratio),
            row.target ? fmt::format("{:.3g}", *row.target) : "",
            row.target ? verdict : ""};
}

Value to_value(const Row& row) {
    if (!row.skipped.empty()) {
        return Value::Table{{"measure", row.measure}, {"skipped", row.skipped}};
    }
    return Value::Table{{"measure", row.measure}, {"peer", row.peer},        {"unit", row.unit},
                        {"ours", row.ours},       {"theirs", row.theirs},    {"ratio", row.ratio},
                        {"target", row.target},   {"met", meets_target(row)}};
}

Outcome run(const std::string& chosen, const Choice& choice, const Output& output) {
    Value results = Value::Table{};
    std::string text;
    std::size_t row_count = 0;
    std::vector<std::string_view> known;
    for (const Benchmark& benchmark : benchmarks) {
        known.push_back(benchmark.name);
        if (!chosen.empty() && chosen != benchmark.name) {
            continue;
        }
        Value::List rows;
        std::vector<std::vector<std::string>> lines{
            {std::string(benchmark.name), "ours", "peer", "theirs", "ratio", "target"}};
        for (const Row& row : benchmark.run(choice)) {
            if (choice.has(row)) {
                rows.push_back(to_value(row));
                lines.push_back(cells_of(row));
            }
        }
        row_count += rows.size();
        results.set(benchmark.name, rows);
        text += (text.empty() ? "" : "\n") + as_columns(lines);
    }
    if (text.empty()) {
        throw Error(fmt::format("there is no benchmark \"{}\"{}", chosen, suggest(chosen, known)));
    }
    if (row_count == 0) {
        throw Error(fmt::format("no row has \"{}\" in its \"MEASURE, PEER\"", choice.text));
    }
    output.print(results, text);
    return Outcome::success;
}

} // namespace
} // namespace orrery::bench

int main(int count, char** arguments) {
    using namespace orrery;
    return run_program(count, arguments, [&](const Output& output) {
        std::string name;
        CommandLine line("orrery-bench",
                         "Times Orrery and its peers in turn, and prints the ratios.");
        line.option("NAME", "", name, "One benchmark; all by default");
        bench::Choice choice;
        line.option("--only", "TEXT", choice.text,
                    "Only the rows whose \"MEASURE, PEER\" has this text");
        bool bare = false;
        line.flag("--serve-bare", bare, "Be the peer of the remote Step, for another orrery-bench");
        if (!line.parse(count, arguments)) {
            return Outcome::success;
        }
        if (bare) {
            bench::serve_bare();
        }
        return bench::run(name, choice, output);
    });
}
