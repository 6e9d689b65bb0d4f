#include "studio.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace orrery::studio {
namespace {

using namespace std::chrono_literals;

/// These keep a window that does not wait for the screen from spinning.
constexpr Clock::Duration shortest_frame = 2ms;
constexpr Clock::Duration idle_frame = 15ms;

/// A title that changes faster cannot be read, and each one costs a hash.
constexpr Clock::Duration title_period = 100ms;

} // namespace

void StudioOptions::add_to(CommandLine& line) {
    scene.add_to(line);
    run.add_to(line);
    pictures.add_to(line);
    sound.add_to(line);
    play.add_to(line);
    line.option("--fps", "N", frames_per_second,
                "Advance the clock by exactly 1/N s a frame, whatever the wall time", 1, 10000);
}

/// The scene is read first, so that a mistake in it is reported even where no window can open.
Studio::Studio(const StudioOptions& options, const Output& output)
    : Studio(options, options.sound.laid_over(options.play.start(options.scene)), output) {}

Studio::Studio(const StudioOptions& options, EngineOptions engine_options, const Output& output)
    : frames_per_second_(options.frames_per_second), play_(options.play),
      ends_at_fault_(options.run.ticks || (play_.alone && !options.run.is_attended())),
      speakers_(options.sound.chosen_speakers()),
      window_(options.pictures.pixels(), title_of(engine_options.scene),
              !play_.no_vsync && !(frames_per_second_ && options.run.ticks)),
      shell_(window_, user_folder(title_of(engine_options.scene))),
      run_(play_.laid_over(options.run), with_window(std::move(engine_options)), output,
           Run::Pace::real_time, photograph),
      pictures_(options.pictures, run_.engine(), options.run.ticks),
      controls_(run_.session(), window_, pictures_) {
    connect_devices();
    connect_speakers();
    window_.set_full_screen(play_.full_screen);
    take_pictures();
    run_.session().on_tick([this] { take_pictures(); });
    if (!options.sound.file.empty()) {
        soundtrack_.emplace(options.sound, run_.session());
    }
}

EngineOptions Studio::with_window(EngineOptions options) {
    options.interfaces.emplace(ORR_SHELL_ID, &shell_.abi());
    return with_renderer(std::move(options), window_.abi());
}

/// The last frame may have shown an earlier tick, so a frame of no length comes first.
void Studio::take_pictures() {
    if (pictures_.are_due()) {
        run_.engine().present(1, 0);
        pictures_.take();
    }
}

void Studio::connect_devices() {
    devices_.reset();
    if (const auto* input = run_.engine().find<orr_input>()) {
        devices_.emplace(*input);
    }
}

void Studio::connect_speakers() {
    if (const auto* audio = run_.engine().find<orr_audio>()) {
        Audio(*audio).use_device(speakers_);
    }
}

void Studio::modules_restarted(Engine& /*engine*/, const std::vector<Library>& modules) {
    for (const Library& module : modules) {
        if (lists(module.descriptor().provides, ORR_INPUT_ID)) {
            connect_devices();
        }
        if (lists(module.descriptor().provides, ORR_AUDIO_ID)) {
            connect_speakers();
        }
    }
}

Outcome Studio::play() {
    return run_.play([this] { frame(); },
                     [this] {
                         if (pictures_.has_last()) {
                             run_.engine().present(1, 0);
                             pictures_.finish();
                         }
                         if (soundtrack_) {
                             soundtrack_->finish();
                         }
                     });
}

void Studio::frame() {
    const bool was_paused = run_.session().paused();
    wait_and_serve();
    handle_input();

    const WallClock::time_point now = WallClock::now();
    const Clock::Duration elapsed = now - std::exchange(last_frame_, now);
    advance(was_paused ? Clock::Duration{} : elapsed);
    present(elapsed);
    shell_.serve(run_.session());
    if (ends_at_fault_ && run_.session().fault()) {
        run_.session().quit();
    }
    if (!play_.alone) {
        update_title();
    }
}

void Studio::wait_and_serve() {
    const bool idle = !run_.session().idle_time() || window_.size().height == 0;
    const auto due = last_frame_ + (idle ? idle_frame : shortest_frame);
    run_.serve(std::max<Clock::Duration>(due - WallClock::now(), {}));
}

void Studio::handle_input() {
    for (const WindowEvent& event : window_.poll_events()) {
        if (play_.toggles_full_screen(event)) {
            window_.set_full_screen(!window_.is_full_screen());
            continue;
        }
        if (!play_.alone) {
            std::visit(controls_, event);
        }
        if (devices_) {
            std::visit(*devices_, event);
        }
    }
    if (devices_ && window_.focused()) {
        devices_->poll_gamepads();
    }
    if (window_.close_requested()) {
        run_.session().quit();
    }
}

void Studio::advance(Clock::Duration elapsed) {
    if (frames_per_second_) {
        run_.session().advance_frame(static_cast<std::uint32_t>(*frames_per_second_));
    } else {
        run_.session().advance(elapsed);
    }
}

void Studio::present(Clock::Duration elapsed) {
    const float seconds = frames_per_second_ ? 1 / static_cast<float>(*frames_per_second_)
                                             : std::chrono::duration<float>(elapsed).count();
    if (const auto* audio = run_.engine().find<orr_audio>()) {
        const Clock& clock = run_.session().clock();
        Audio(*audio).set_speed(clock.paused() ? 0 : static_cast<float>(clock.speed()));
    }
    if (try_to_present(seconds) && window_.size().height != 0) {
        window_.show_frame();
    }
}

/// Presentation cannot harm the world, so a mistake in it can be mended while the studio waits.
bool Studio::try_to_present(float seconds) {
    try {
        run_.engine().present(run_.session().fraction(), seconds);
        present_fault_.clear();
    } catch (const Fault& fault) {
        if (ends_at_fault_) {
            throw;
        }
        if (std::exchange(present_fault_, fault.what()).empty()) {
            const bool pauses = !run_.session().online();
            run_.engine().kernel().log.write(LogLevel::error, "",
                                             present_fault_ + (pauses ? "; paused" : ""));
            if (pauses) {
                run_.session().pause();
            }
        }
    }
    return present_fault_.empty();
}

void Studio::update_title() {
    if (last_frame_ - last_title_ < title_period) {
        return;
    }
    last_title_ = last_frame_;

    const Engine& engine = run_.engine();
    const Session& session = run_.session();
    const char* pause =
        session.fault() || !present_fault_.empty() ? " | paused by a fault" : " | paused";
    window_.set_title(fmt::format("{} | tick {} | {} entities | {}{} | Orrery",
                                  title_of(engine.scene()), engine.tick(), engine.entity_count(),
                                  hash_text(engine.hash()), session.paused() ? pause : ""));
}

} // namespace orrery::studio
