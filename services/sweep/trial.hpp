#pragma once

#include "findings.hpp"
#include "plan.hpp"

#include <chrono>
#include <cstdint>
#include <filesystem>

namespace orrery::sweep {

/// One run of one world.
struct Trial {
    std::uint64_t seed = 0;
    Script input;

    /// The checks for the end are made only if it is the plan's.
    std::uint64_t last_tick = 0;
    std::chrono::milliseconds tick_limit{};

    /// With these, it is recorded as a run that ends in that mishap.
    const Mishap* expected = nullptr;
    std::filesystem::path recording;
};

/// Runs it in a process of its own. This one must have one thread.
Verdict run_trial(const Plan& plan, const Trial& trial);

} // namespace orrery::sweep
