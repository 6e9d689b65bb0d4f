// Works out what a reload touches. Nothing here changes the engine.
#pragma once

#include "retired_tables.hpp"

#include "kernel/module_set.hpp"

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace orrery {

/// What to take up again from the disk.
struct Reload {
    std::vector<std::string> modules;

    /// Files that resources were loaded from.
    std::set<std::filesystem::path> files;
};

struct ReloadPlan {
    struct Retirement {
        orr_table table;
        std::string module;
    };

    /// Of the modules that stop and start again: the builds that run now, and those that will.
    std::vector<Library> old_builds;
    std::vector<Library> new_builds;

    /// The modules that have a new build, and so new loaders.
    std::vector<std::string> rebuilt;

    /// The tables whose declarations change.
    std::vector<Retirement> retirements;

    /// Whether a tick may now come out differently.
    bool changes_results = false;
};

/// Loads the new builds and tries the new files. Throws if one is unusable.
ReloadPlan plan_reload(const Reload& reload, const Kernel& kernel, const ModuleSet& modules,
                       World world, const RetiredTables& retired);

/// `names`, and every module that holds an interface of one of those, or could hold one of
/// `interfaces`. In start order.
std::vector<Library> with_dependants(std::set<std::string, std::less<>> names,
                                     std::set<std::string, std::less<>> interfaces,
                                     const ModuleSet& modules);

} // namespace orrery
