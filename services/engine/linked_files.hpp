// All the files and recipes that a run can come to use.
#pragma once

#include "kernel/kernel.hpp"
#include "kernel/module_set.hpp"

#include <orrery/world.hpp>

#include <set>
#include <string>
#include <vector>

namespace orrery {

struct LinkedFiles {
    /// Resources' names.
    std::set<std::string> files;
    std::set<std::string> recipes;

    /// The components that the scene files among them give their entities.
    std::set<std::string> tables;

    /// Why scene files could not be read. One that only a script's literal names may be no scene at
    /// all, and is not here.
    std::vector<std::string> problems;
};

/// What the world and the modules name themselves.
struct Mentions {
    /// Of resource fields. They count even if the file has gone.
    std::set<std::string> resources;

    /// The texts in tagged values, and the modules' linked files. Most name nothing.
    std::set<std::string> guesses;
};

/// Local tables are left out, as they differ between the peers of a match.
Mentions mentions_in(World world, const ModuleSet& modules);

/// Those that are files or recipes, and in turn all that they link to. Only a running module can
/// tell the links of its kind of file.
LinkedFiles follow_links(const Kernel& kernel, const Mentions& mentions);

} // namespace orrery
