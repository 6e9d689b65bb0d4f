// The checks that compare two runs, and name the system and the field in which they part.
#include "checks.hpp"

#include "kernel/files.hpp"
#include "verification/gate_worker.hpp"
#include "verification/verify.hpp"

#include <fmt/core.h>

namespace orrery::plugin_check {
namespace {

Finding failure(std::string_view check, const Divergence& divergence, std::string_view other_run) {
    std::string lines = describe(divergence, "plain run", other_run);
    lines.pop_back();
    const bool differs = !divergence.a.is_null() || !divergence.b.is_null();
    return {Status::failed, (differs ? "the runs differ:\n" : "it went wrong here:\n") + lines,
            Value::Table{{"divergence", to_value(divergence)}}, std::string(check)};
}

/// The two gates that hold for every kind of module. They need no second run.
Findings check_rules_alone(const Subject& subject, const std::string& waiver) {
    Findings findings;
    for (const std::string_view name :
         {gate::second_run, gate::threads, gate::save_load, gate::rollback, gate::derived}) {
        findings.push_back(Finding{Status::waived, waiver}.of(name));
    }
    EngineOptions options = subject.options();
    options.checks |= ORR_CHECK_POINTERS;
    try {
        Engine engine(std::move(options));
        play(engine, subject.request().ticks);
        findings.push_back(Finding{}.of(gate::access));
    } catch (const Fault& fault) {
        const std::optional<Finding> rule = broken_rule(fault);
        findings.push_back(rule.value_or(Finding{Status::failed, fault.what()}.of(gate::access)));
    }
    findings.push_back(Finding{}.of(gate::finite));
    return findings;
}

/// Makes a tick in `plain` and then in `other`, before each of whose systems it calls `meddle`.
std::optional<Divergence> step_both(Engine& plain, Engine& other,
                                    const std::function<void()>& meddle) {
    std::vector<std::uint64_t> hashes;
    do {
        plain.step_system();
        hashes.push_back(plain.hash());
    } while (plain.mid_tick());

    const System* culprit = nullptr;
    for (const std::uint64_t hash : hashes) {
        meddle();
        const System* system = other.step_system();
        culprit = culprit == nullptr && other.hash() != hash ? system : culprit;
    }
    std::optional<Divergence> divergence =
        plain.hash() == other.hash() ? std::nullopt
                                     : narrow_down(probe_of(plain), probe_of(other), plain.tick());
    if (divergence && culprit != nullptr) {
        divergence->blame.module = culprit->module;
        divergence->blame.system = culprit->name;
        name_source(divergence->blame, culprit->source, probe_of(plain));
    }
    return divergence;
}

} // namespace

std::optional<Finding> broken_rule(const Fault& fault) {
    if (fault.kind() == ORR_VIOLATION_NONE || fault.kind() == ORR_VIOLATION_STRUCTURE) {
        return std::nullopt;
    }
    return failure(fault.kind() == ORR_VIOLATION_NOT_FINITE ? gate::finite : gate::access,
                   {.blame = fault.blame(), .note = fault.what()}, "");
}

Findings check_gates(const Subject& subject) {
    if (const std::string waiver = subject.waiver_of_exactness(); !waiver.empty()) {
        return check_rules_alone(subject, waiver);
    }
    const ScratchFolder folder;
    const Verdict verdict =
        verify(subject.options_for_gates(), {.ticks = subject.request().ticks,
                                             .arguments = subject.request().arguments,
                                             .recording = folder.path() / "failure.orrec",
                                             .after_tick = [](const Engine&) {},
                                             .offer_salvage = [](const auto&) {}});
    Findings findings;
    for (const GateResult& gate : verdict.gates) {
        findings.push_back(gate.divergence ? failure(gate.name, *gate.divergence, gate.name)
                                           : Finding{}.of(gate.name));
    }
    return findings;
}

Findings check_two_instances(const Subject& subject) {
    Engine plain(subject.options());
    Engine other(subject.options());

    // A third engine is ahead, cuts in between the second's systems, and stops half way.
    std::optional<Engine> stranger(subject.options());
    play(*stranger, 1);
    const auto meddle = [&] {
        if (stranger) {
            stranger->step_system();
        }
    };

    const bool exact = subject.inexact_module().empty();
    for (std::uint64_t tick = 1; tick <= subject.request().ticks; ++tick) {
        if (const auto divergence = step_both(plain, other, meddle); divergence && exact) {
            return {failure(check::two_instances, *divergence, "second engine")};
        }
        if (tick == subject.request().ticks / 2) {
            stranger.reset();
        }
    }
    return {{.detail = exact ? "" : "hashes are not compared, as the world is inexact"}};
}

Findings check_reload(const Subject& subject) {
    if (subject.role() == "state") {
        return {
            {.status = Status::waived, .detail = "the state subsystem is swapped only at start"}};
    }
    if (!subject.inexact_module().empty()) {
        return {{.status = Status::waived, .detail = subject.waiver_of_exactness()}};
    }
    Engine plain(subject.options());
    Engine reloaded(subject.options());
    const std::uint64_t ticks = subject.request().ticks;
    for (std::uint64_t made = 0; made < ticks; ++made) {
        // Once early, while most things still move, and once when there is more to lose.
        if (made == std::max<std::uint64_t>(ticks / 10, 1) || made == ticks / 2) {
            subject.progress().say(fmt::format("while it was reloaded after tick {}", made));
            reloaded.reload({.modules = {subject.name()}});
        }
        if (const auto divergence = step_both(plain, reloaded, [] {})) {
            return {failure(check::reload, *divergence, "reloaded")};
        }
    }
    return {{}};
}

} // namespace orrery::plugin_check
