// Puts a plugin through named checks. The calling process never loads it: each check runs in a
// worker, so that a crash or a hang is a finding.
#pragma once

#include "finding.hpp"

#include "engine/engine.hpp"
#include "verification/worker_link.hpp"

#include <orrery/abi/gl.h>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace orrery::plugin_check {

struct Request {
    std::filesystem::path plugin;

    /// If empty, the scene that is named after the plugin, or else one made from its tables.
    std::filesystem::path scene;
    std::uint64_t ticks = 0;

    /// How long a worker may spend on one step of its check, such as a system or a suite's case.
    std::chrono::seconds time_limit{};

    /// This program's arguments. Started again with them, it must find its `WorkerTask` and call
    /// `serve_check` with the same request.
    std::vector<std::string> arguments;

    /// Adds the modules and the folders that the plugin depends on.
    std::function<EngineOptions(EngineOptions)> lay_over;

    /// Offered to a plugin that draws.
    const orr_gl* context = nullptr;
};

struct CheckResult {
    std::string name;
    std::string claim;  ///< What passing it shows.
    std::string advice; ///< What to do about a failure.
    Status status = Status::passed;
    std::string detail;
    Value facts;
};

/// `after_wait` is called whenever a worker has been waited for. What it throws ends the checks.
std::vector<CheckResult> check_plugin(const Request& request,
                                      const std::function<void()>& after_wait);

void serve_check(const WorkerTask& task, const Request& request);

} // namespace orrery::plugin_check
