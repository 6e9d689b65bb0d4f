#include "subcommands.hpp"

#include "graphics/offscreen_context.hpp"
#include "kernel/files.hpp"
#include "launch/junit.hpp"
#include "launch/run_options.hpp"
#include "launch/scene_options.hpp"
#include "program/stop_signal.hpp"
#include "verification/crash_report.hpp"
#include "verification/gate_worker.hpp"
#include "verification/verify.hpp"

#include <fmt/core.h>

#include <memory>

namespace orrery {
namespace {

constexpr std::uint64_t trace_lines = 10;

struct VerifyRequest {
    SceneOptions scene;
    std::optional<std::uint64_t> ticks;
    std::optional<std::uint64_t> hash_every;
    CheckOptions checks;
    std::string record;
    std::vector<std::string> arguments;
};

std::string where(const Divergence& divergence) {
    const Blame& blame = divergence.blame;
    return fmt::format(
        "at tick {}{}", blame.tick,
        blame.module.empty() ? "" : fmt::format(", in {}.{}", blame.module, blame.system));
}

Outcome report(const Verdict& verdict, const JunitReport& junit, const std::string& recording,
               const Value::List& trace, const Output& output) {
    Value gates = Value::Table{};
    std::vector<CheckResult> results;
    std::vector<std::vector<std::string>> lines;
    for (const GateResult& gate : verdict.gates) {
        gates.set(gate.name, !gate.divergence);
        results.push_back(
            {gate.name, gate.divergence ? describe(*gate.divergence, "plain run", gate.name) : ""});
        lines.push_back({gate.divergence ? "FAIL" : "ok", gate.name,
                         gate.divergence ? where(*gate.divergence) : gate.claim});
    }
    for (const CheckResult& check : verdict.checks) {
        results.push_back(check);
        lines.push_back({check.failure.empty() ? "ok" : "FAIL", check.name, check.failure});
    }
    junit.write(results);

    const GateResult* culprit = verdict.culprit ? &verdict.gates[*verdict.culprit] : nullptr;
    std::string text = '\n' + as_columns(lines) + '\n';
    text += culprit != nullptr ? "NOT deterministic:\n" + results[*verdict.culprit].failure
                               : fmt::format("deterministic up to tick {}, hash {}\n", verdict.tick,
                                             hash_text(verdict.hash));
    text += verdict.recorded ? fmt::format("recorded in {}\n", recording) : "";
    output.print(Value::Table{{"ok", verdict.is_ok()},
                              {"tick", verdict.tick},
                              {"hash", hash_text(verdict.hash)},
                              {"gates", gates},
                              {"checks", to_value(verdict.checks)},
                              {"divergence",
                               to_value(culprit != nullptr ? culprit->divergence : std::nullopt)},
                              {"recording", verdict.recorded ? Value(recording) : Value()},
                              {"trace", trace}},
                 text);
    return verdict.is_ok() ? Outcome::success : Outcome::check_failed;
}

/// In the working directory, or if that cannot be written, among the temporary files.
std::string failure_recording(const std::string& title) {
    std::string name = fmt::format("verify-{}.orrec", title);
    try {
        check_writable(name);
        return name;
    } catch (const Error&) {
        return std::filesystem::temp_directory_path() / name;
    }
}

/// Keeps the hash of every so many ticks in `trace`, and prints it.
std::function<void(const Engine&)> tracer(const VerifyRequest& options, std::uint64_t ticks,
                                          Value::List& trace, const Output& output) {
    const std::uint64_t every =
        options.hash_every.value_or(std::max<std::uint64_t>(ticks / trace_lines, 1));
    const bool prints = !output.json() || options.hash_every;
    return [&trace, &output, ticks, every, prints](const Engine& engine) {
        if (stop_requested()) {
            throw Interrupted(fmt::format("interrupted at tick {}", engine.tick()));
        }
        if (engine.tick() % every != 0) {
            return;
        }
        trace.emplace_back(Value::Table{{"tick", engine.tick()},
                                        {"entities", engine.entity_count()},
                                        {"hash", hash_text(engine.hash())}});
        if (prints) {
            output.print(trace.back(),
                         fmt::format("tick {:<{}}  entities {}  hash {}", engine.tick(),
                                     std::to_string(ticks).size(), engine.entity_count(),
                                     hash_text(engine.hash())));
        }
    };
}

Outcome verify_scene(const VerifyRequest& options, const Output& output) {
    OffscreenContext context;
    Start start = options.scene.start();
    start.engine.interfaces.emplace(ORR_GL_ID, &context.abi());
    if (const std::optional<WorkerTask> task = WorkerTask::of_this_process()) {
        serve_gate(*task, std::move(start.engine));
        return Outcome::success;
    }
    catch_stop_signals();
    const std::string title = title_of(start.engine.scene);
    const JunitReport junit(options.checks.junit, title);
    CrashReport crash_report(output.json());
    const auto offer_salvage = [&](const std::function<void()>& salvage) {
        crash_report.on_crash([&junit, salvage](const std::string& crash) {
            junit.write({fault_check(crash)});
            salvage();
        });
    };

    const std::string recording =
        options.record.empty() ? failure_recording(title) : options.record;
    check_writable(recording);
    const std::uint64_t ticks = options.ticks.value_or(start.recorded_ticks.value_or(usual_ticks));
    Value::List trace;
    try {
        const Verdict verdict =
            verify(crash_report.watching(std::move(start.engine)),
                   {ticks, options.arguments, recording, !options.record.empty(),
                    tracer(options, ticks, trace, output), offer_salvage, options.checks});
        return report(verdict, junit, recording, trace, output);
    } catch (const Fault& fault) {
        junit.write({fault_check(fault.what())});
        throw;
    }
}

} // namespace

Subcommand add_verify_command(CommandLine& program, const std::vector<std::string>& arguments) {
    const auto options = std::make_shared<VerifyRequest>(VerifyRequest{.arguments = arguments});
    CommandLine line =
        program.subcommand("verify", "Prove a scene deterministic, or name the system that is not");
    options->scene.add_to(line);
    line.option("--ticks", "N", options->ticks, "How many ticks to compare; 600 by default", 0,
                INT64_MAX);
    line.option("--hash-every", "N", options->hash_every,
                "Print the hash every N ticks; ten times in all by default", 1);
    options->checks.add_to(line);
    line.option(
        "--record", "FILE", options->record,
        "Record the run, or its failure, here; by default only a failure, in verify-SCENE.orrec");
    return {line, [options](const Output& output) { return verify_scene(*options, output); }};
}

} // namespace orrery
