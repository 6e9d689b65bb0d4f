#pragma once

#include "files.hpp"
#include "roots.hpp"

#include <orrery/abi/resources.h>

#include <cstddef>
#include <cstdlib>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

/// What a loader made, in memory that belongs to the kernel.
struct LoadedResource {
    struct Free {
        void operator()(void* block) const { std::free(block); }
    };

    const void* data = nullptr;
    std::size_t bytes = 0;
    std::vector<std::unique_ptr<void, Free>> blocks;
    std::shared_ptr<void> object; ///< See `keep_with_resource`.
};

/// Each as it was just before it was read.
using FileStamps = std::map<std::filesystem::path, FileStamp>;

/// What picks a resource's loader: a recipe's generator, or a file's ending in lower case.
std::string source_of(std::string_view name);

/// For a loader that is part of the program, and so outlives what it makes: `object` lives as long
/// as the resource, and counts as `bytes` towards the budget.
void keep_with_resource(const orr_load& load, std::shared_ptr<void> object, std::size_t bytes);

/// Reads the file or takes the recipe apart, and runs the loader on it. Adds each file that it
/// reads to `files`, even if it then throws.
LoadedResource load_resource(const Roots& roots, const orr_loader& loader, const std::string& name,
                             FileStamps& files);

} // namespace orrery
