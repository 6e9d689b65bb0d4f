#pragma once

#include "controls.hpp"
#include "device_feed.hpp"
#include "play_options.hpp"
#include "shell.hpp"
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
    std::optional<std::uint64_t> frames_per_second;

    void add_to(CommandLine& line);
};

/// A run in a window.
class Studio final : public EngineListener {
public:
    Studio(const StudioOptions& options, const Output& output);

    /// Runs until the last tick or until told to quit, and reports as `orrery run` does.
    Outcome play();

    void modules_restarted(Engine& engine, const std::vector<Library>& modules) override;

private:
    using WallClock = std::chrono::steady_clock;

    Studio(const StudioOptions& options, EngineOptions engine_options, const Output& output);

    EngineOptions with_window(EngineOptions options);
    void take_pictures();
    void connect_devices();
    void connect_speakers();
    void frame();
    void handle_input();
    void wait_and_serve();
    void advance(Clock::Duration elapsed);
    void present(Clock::Duration elapsed);
    [[nodiscard]] bool try_to_present(float seconds);
    void update_title();

    std::optional<std::uint64_t> frames_per_second_;
    PlayOptions play_;
    bool ends_at_fault_; ///< The run has a fixed length, or nobody could resume it.
    Speakers speakers_;
    Window window_;
    Shell shell_;
    Run run_;
    Pictures pictures_;
    std::optional<Soundtrack> soundtrack_;
    Controls controls_;
    std::optional<DeviceFeed> devices_;
    Listening listening_{run_.engine(), *this};

    WallClock::time_point last_frame_ = WallClock::now();
    WallClock::time_point last_title_;
    std::string present_fault_; ///< Of the last frame; empty if it had none.
};

} // namespace orrery::studio
