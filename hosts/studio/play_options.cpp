#include "play_options.hpp"

#include "shell.hpp"

#include <GLFW/glfw3.h>

namespace orrery::studio {
namespace {

constexpr std::uint64_t player_history_mebibytes = 16;

/// A file that an older version of the game left must not keep this one from starting.
void take_own_bindings(EngineOptions& options) {
    const std::filesystem::path folder = user_folder(title_of(options.scene));
    if (std::error_code ignored;
        folder.empty() || !std::filesystem::exists(folder / "bindings.toml", ignored)) {
        return;
    }
    const auto actions = options.scene.actions;
    try {
        rebind(options.scene, folder / "bindings.toml");
    } catch (const Error& error) {
        options.scene.actions = actions;
        options.log(LogLevel::warning, "",
                    std::string(error.what()) + " (the game's own bindings are used)");
    }
}

} // namespace

void PlayOptions::add_to(CommandLine& line) {
    line.flag("--play", alone, "Show the game alone, and leave every key to it");
    line.flag("--full-screen", full_screen, "Start on the whole screen; Alt+Enter switches");
    line.flag("--no-vsync", no_vsync, "Do not wait for the screen between frames");
}

EngineOptions PlayOptions::start(const SceneOptions& scene) const {
    EngineOptions options = scene.start().engine;
    if (alone) {
        take_own_bindings(options);
        if (!scene.bindings.empty()) {
            rebind(options.scene, scene.bindings);
        }
    }
    return options;
}

RunOptions PlayOptions::laid_over(RunOptions run) const {
    if (alone && !run.is_attended()) {
        if (run.paused) {
            throw Error("--paused: with --play nothing could resume the run; add --listen");
        }
        run.history_mebibytes = run.history_mebibytes.value_or(player_history_mebibytes);
    }
    return run;
}

bool PlayOptions::toggles_full_screen(const WindowEvent& event) const {
    const auto* key = std::get_if<KeyEvent>(&event);
    return key != nullptr && key->down && !key->repeated &&
           ((key->key == GLFW_KEY_ENTER && key->with_alt) || (key->key == GLFW_KEY_F11 && alone));
}

} // namespace orrery::studio
