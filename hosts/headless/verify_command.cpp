#include "subcommands.hpp"

#include "launch/junit.hpp"
#include "launch/scene_options.hpp"
#include "verification/gates.hpp"

#include <fmt/core.h>

#include <memory>

namespace orrery {
namespace {

struct Options {
    SceneOptions scene;
    std::optional<std::uint64_t> ticks;
    std::string junit;
};

Outcome verify_scene(const Options& options, const Output& output) {
    const Verdict verdict = verify(options.scene.engine_options(), options.ticks.value_or(600));

    Value gates = Value::Table{};
    Value divergence;
    std::vector<CheckResult> results;
    std::vector<std::vector<std::string>> lines;
    for (const GateResult& gate : verdict.gates) {
        const std::string failure = gate.divergence ? describe(*gate.divergence) : "";
        gates.set(gate.name, !gate.divergence);
        results.push_back({gate.name, failure});
        lines.push_back(
            {gate.divergence ? "FAIL" : "ok", gate.name, gate.divergence ? failure : gate.claim});
        if (gate.divergence && divergence.is_null()) {
            divergence = to_value(*gate.divergence);
        }
    }
    if (!options.junit.empty()) {
        write_junit(options.junit, options.scene.scene, results);
    }

    const bool ok = divergence.is_null();
    output.print(Value::Table{{"ok", ok},
                              {"tick", verdict.tick},
                              {"hash", hash_text(verdict.hash)},
                              {"gates", gates},
                              {"divergence", divergence}},
                 fmt::format("{}tick {}  hash {}  {}", as_columns(lines), verdict.tick,
                             hash_text(verdict.hash), ok ? "deterministic" : "NOT deterministic"));
    return ok ? Outcome::success : Outcome::check_failed;
}

} // namespace

Subcommand add_verify_command(CommandLine& program) {
    const auto options = std::make_shared<Options>();
    CommandLine line =
        program.subcommand("verify", "Prove a scene deterministic, or say where it is not");
    options->scene.add_to(line);
    line.option("--ticks", "N", options->ticks, "How many ticks to compare; 600 by default", 0,
                INT64_MAX);
    line.option("--junit", "FILE", options->junit, "Write the gates as a JUnit report");
    return {line, [options](const Output& output) { return verify_scene(*options, output); }};
}

} // namespace orrery
