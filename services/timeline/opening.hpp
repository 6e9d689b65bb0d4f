// Turns what a person names, on a command line or through the embedding library, into an engine's
// options. An error does not name the option; the caller adds that.
#pragma once

#include "engine/engine.hpp"

#include <cstdint>
#include <optional>
#include <string>

namespace orrery {

/// What a scene, a save or a recording starts as.
struct Start {
    EngineOptions engine;
    std::uint64_t first_tick = 0;

    /// How many ticks the recording has that feeds it, if one does.
    std::optional<std::uint64_t> recorded_ticks;

    /// What went wrong on the last of those, if it starts as a recording of a failure.
    std::string failure;
};

/// `name` is a file of any of the three kinds, or a built-in scene.
Start open_start(const std::string& name, const std::vector<std::string>& asset_folders = {});

void set_seed(EngineOptions& options, std::uint64_t seed);

/// From "PATH=VALUE".
void add_override(EngineOptions& options, const std::string& assignment);

/// From "ROLE=MODULE". Here and below a path is from the working directory, where one in a scene is
/// from the scene, and `option` is what a later error calls its source.
void add_use(EngineOptions& options, const std::string& use, const std::string& option);
void add_plugin(EngineOptions& options, const std::string& module, const std::string& option);
void add_asset_folder(EngineOptions& options, const std::string& folder);

} // namespace orrery
