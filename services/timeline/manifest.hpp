// What a save or a recording says of the modules and assets that made it.
#pragma once

#include "record_file.hpp"

#include "engine/engine.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace orrery {

/// `folder` is where the file will lie; empty if that is not known.
stored::Manifest make_manifest(const Engine& engine, const std::filesystem::path& folder);

/// Throws if a manifest from a file lists too much, or a module or an asset twice.
void check_manifest(const stored::Manifest& manifest);

/// Its roots, for a file that lies in `folder`.
std::vector<std::filesystem::path> roots_of(const stored::Manifest& manifest,
                                            const std::filesystem::path& folder);

struct Drift {
    std::string kind; ///< "module" or "asset".
    std::string name;
    std::string how;

    /// False for a module that was only built again, which most often changes nothing.
    bool matters = true;
};

/// How the engine's modules and assets differ from those of the manifest.
std::vector<Drift> changes_since(const stored::Manifest& manifest, const Engine& engine);

/// `module "physics" has behaviour 2, and had 1`.
std::string describe(const Drift& change);

} // namespace orrery
