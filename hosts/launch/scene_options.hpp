#pragma once

#include "engine/engine.hpp"
#include "program/command_line.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace orrery {

/// The options that say which world to make, and with which modules.
struct SceneOptions {
    std::string scene;
    std::optional<std::uint64_t> seed;
    std::optional<std::uint64_t> threads;
    std::vector<std::string> sets;
    std::vector<std::string> uses;
    std::vector<std::string> plugins;
    std::vector<std::string> assets;
    std::string bindings;
    bool verbose = false;

    /// SCENE is required, unless `scene` already holds a default.
    void add_to(CommandLine& line);

    /// Reads the scene, and lays these options over it.
    [[nodiscard]] EngineOptions engine_options() const;
};

} // namespace orrery
