#pragma once

#include "kernel/kernel.hpp"
#include "kernel/module_set.hpp"

#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace orrery {

/// Names the resources that scenes and edits mention, and finds the modules of ours that they need.
/// No module can start inside a tick, so that includes all that their linked files need.
class ResourceNames {
public:
    /// `folder` is what file names are relative to.
    ResourceNames(Kernel& kernel, std::filesystem::path folder)
        : kernel_(&kernel), folder_(std::move(folder)) {}

    /// Throws if the file is missing or outside the roots, or if no module could load it.
    std::string name(std::string_view typed);

    /// The same for the command line, where a file is first looked for from the working directory,
    /// and brings its folder along as a root.
    std::string name_from_command_line(std::string_view typed);

    /// Takes names from a root, any of which may name nothing.
    void add(std::set<std::string> names) { fresh_.merge(names); }

    /// Calls `start` until all the modules run that the names given since the last call need.
    void start_loaders(const ModuleSet& running,
                       const std::function<void(std::vector<Library>)>& start);

private:
    void check_loadable(const std::string& name);

    Kernel* kernel_;
    std::filesystem::path folder_;
    std::set<std::string> fresh_;

    /// The file types and generators that one of our modules loads, and those that none does.
    std::set<std::string> loadable_;
    std::set<std::string> unloadable_;
};

} // namespace orrery
