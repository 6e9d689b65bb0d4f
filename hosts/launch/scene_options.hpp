#pragma once

#include "program/command_line.hpp"
#include "timeline/opening.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace orrery {

/// The options that say which modules run a world, and where they find their files.
struct ModuleOptions {
    std::optional<std::uint64_t> threads;
    std::vector<std::string> uses;
    std::vector<std::string> plugins;
    std::vector<std::string> assets;
    bool verbose = false;

    void add_to(CommandLine& line);
    [[nodiscard]] EngineOptions laid_over(EngineOptions options) const;
};

/// The options that say which world to make.
struct SceneOptions {
    std::string scene;
    std::optional<std::uint64_t> seed;
    std::vector<std::string> sets;
    std::string inputs;
    std::string bindings;
    ModuleOptions modules;

    /// SCENE is required, unless `scene` already holds a default.
    void add_to(CommandLine& line);

    /// By `--seed`, or by `--set seed=N`.
    [[nodiscard]] bool gives_seed() const;

    /// Reads the scene, and lays these options over it.
    [[nodiscard]] Start start() const;

    /// The same for one that has been read.
    [[nodiscard]] Start laid_over(Start start) const;
};

} // namespace orrery
