// What a sweep is made of, so that results from different code or options are never mixed.
#pragma once

#include "findings.hpp"
#include "plan.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace orrery::sweep {

struct Survey {
    Identity identity;

    /// The shared libraries of the modules, and every file that a world reads as it starts or runs.
    std::vector<std::filesystem::path> libraries;
    std::vector<std::filesystem::path> files;
};

/// Starts the modules in a process of their own, and runs no system. Throws what that does.
Survey survey(const Plan& plan);

/// The first few parts that differ, as `--ticks, module "physics"`; empty if none does.
std::string differences(const Identity& a, const Identity& b);

} // namespace orrery::sweep
