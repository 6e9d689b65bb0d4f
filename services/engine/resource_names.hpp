#pragma once

#include "kernel/kernel.hpp"
#include "kernel/library.hpp"
#include "reflection/value.hpp"

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace orrery {

/// Names the resources that scenes and edits mention, and finds the modules of ours that load them.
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

    /// The modules that must start for the names given so far to load.
    std::vector<Library> take_loaders() { return std::exchange(loaders_, {}); }

private:
    /// Returns false if no module loads it.
    bool find_loader(const std::string& name);

    /// No module can start inside a tick, so those that a scene file needs start when it is named.
    void find_modules_of_scene(const std::filesystem::path& file);
    void find_loaders_in(const Value& value, const std::filesystem::path& folder);

    Kernel* kernel_;
    std::set<std::filesystem::path> scenes_seen_;
    std::filesystem::path folder_;
    std::vector<Library> loaders_;
};

} // namespace orrery
