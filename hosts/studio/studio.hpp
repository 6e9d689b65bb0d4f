#pragma once

#include "controls.hpp"
#include "device_feed.hpp"
#include "editor/workbench.hpp"
#include "play_options.hpp"
#include "shell.hpp"
#include "ui/desk.hpp"
#include "window.hpp"

#include "graphics/pictures.hpp"
#include "launch/run.hpp"
#include "launch/scene_options.hpp"
#include "sound/soundtrack.hpp"

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

namespace orrery::studio {

struct StudioOptions {
    SceneOptions scene{.scene = "balls"};
    RunOptions run;
    PictureOptions pictures;
    SoundOptions sound;
    PlayOptions play;
    bool no_panels = false;
    std::optional<std::uint64_t> frames_per_second;

    void add_to(CommandLine& line);
};

/// A run in a window, with the panels round it unless it is played alone.
class Studio final : public EngineListener, public Stage {
public:
    Studio(const StudioOptions& options, const Output& output);

    /// Runs until the last tick or until told to quit, and reports as `orrery run` does.
    Outcome play();

    Session& session() override { return run_.session(); }
    [[nodiscard]] bool is_recording() const override { return !options_.run.record.empty(); }
    void replace(EngineOptions options) override;
    void modules_restarted(Engine& engine, const std::vector<Library>& modules) override;
    void reloaded(Engine& engine, const Journal::Reloaded& mark) override;

private:
    using WallClock = std::chrono::steady_clock;

    struct Opening {
        explicit Opening(const StudioOptions& options);

        std::optional<OpenScene> scene; ///< Unless it is played alone.
        Start start;
    };

    Studio(const StudioOptions& options, Opening opening, const Output& output);

    EngineOptions with_window(EngineOptions options);
    void connect(const PictureOptions& pictures);
    void take_pictures();
    void connect_devices();
    void connect_speakers();
    void frame();
    void handle_input();
    void handle(const WindowEvent& event);
    void ask_to_quit();
    void wait_and_serve();
    void advance(Clock::Duration elapsed);
    void present(Clock::Duration elapsed);
    bool try_to_present(float seconds);
    void update_title();

    StudioOptions options_;
    bool ends_at_fault_; ///< Nobody could look into it, or resume.
    Speakers speakers_;
    LogBook log_;
    Landmarks landmarks_;
    Window window_;
    Shell shell_;
    Run run_;

    /// Each belongs to one engine.
    std::optional<Pictures> pictures_;
    std::optional<Soundtrack> soundtrack_;
    std::optional<Controls> controls_;
    std::optional<DeviceFeed> devices_;
    std::optional<Listening> listening_;

    std::optional<Workbench> bench_;
    std::optional<Desk> desk_;
    std::string present_fault_;
    WallClock::time_point last_frame_ = WallClock::now();
    WallClock::time_point last_title_;
};

} // namespace orrery::studio
