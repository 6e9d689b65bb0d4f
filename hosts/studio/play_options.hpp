// What makes the studio a player of one game.
#pragma once

#include "window.hpp"

#include "launch/run_options.hpp"
#include "launch/scene_options.hpp"

namespace orrery::studio {

struct PlayOptions {
    /// Whether it shows the game alone, with none of the studio's own controls.
    bool alone = false;
    bool full_screen = false;
    bool no_vsync = false;

    void add_to(CommandLine& line);

    /// A player's own bindings are in force, under those of `--bindings`.
    [[nodiscard]] EngineOptions start(const SceneOptions& scene) const;

    /// A player keeps little of the past, unless someone attends to the run.
    [[nodiscard]] RunOptions laid_over(RunOptions run) const;

    /// Alt+Enter; and F11, where it shows no debug lines.
    [[nodiscard]] bool toggles_full_screen(const WindowEvent& event) const;
};

} // namespace orrery::studio
