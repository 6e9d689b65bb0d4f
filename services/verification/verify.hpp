#pragma once

#include "checks.hpp"
#include "divergence.hpp"

#include "engine/engine.hpp"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace orrery {

struct VerifyOptions {
    std::uint64_t ticks = 600;

    /// This program's arguments. Started again with them, it must find its `WorkerTask` and call
    /// `serve_gate` with the same engine options.
    std::vector<std::string> arguments;

    /// Where the recording of a failure goes; with `always_record`, that of a pass too.
    std::filesystem::path recording;
    bool always_record = false;

    /// Called at the first tick and after each one. What it throws ends the run.
    std::function<void(const Engine&)> after_tick;

    /// Is given what to call if this process crashes: it ends the other processes,
    /// and keeps the plain run's recording.
    std::function<void(std::function<void()>)> offer_salvage;

    /// The plain run is held to these.
    Conditions conditions;
};

struct GateResult {
    std::string name;
    std::string claim; ///< What passing it shows.
    std::optional<Divergence> divergence;
};

struct Verdict {
    std::uint64_t tick = 0;
    std::uint64_t hash = 0;

    /// Those that were tried. A fault can end the run before `save_load` begins.
    std::vector<GateResult> gates;

    /// The gate that failed first, if any did.
    std::optional<std::size_t> culprit;
    std::vector<CheckResult> checks;
    bool recorded = false;

    /// Whether every gate and every check passed.
    [[nodiscard]] bool is_ok() const {
        return !culprit && std::ranges::all_of(checks, &std::string::empty, &CheckResult::failure);
    }
};

/// Runs the scene plainly in this process, and for each gate in another, all in lockstep. It
/// compares hashes after every system on the first pass, because a race or a clock need not
/// misbehave twice. Side a of a divergence is the plain run. A system that fails in the plain run
/// throws its `Fault`.
Verdict verify(EngineOptions engine_options, const VerifyOptions& options);

} // namespace orrery
