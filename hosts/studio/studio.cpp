#include "studio.hpp"

#include <GLFW/glfw3.h>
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

/// The devices would make another run of it.
bool plays_recording(std::optional<Workbench>& bench) {
    return bench && bench->recorded_end() > bench->engine().tick();
}

bool lets_go(const WindowEvent& event) {
    const auto* key = std::get_if<KeyEvent>(&event);
    const auto* button = std::get_if<ButtonEvent>(&event);
    return (key != nullptr && !key->down) || (button != nullptr && !button->down) ||
           std::holds_alternative<FocusLost>(event);
}

} // namespace

void StudioOptions::add_to(CommandLine& line) {
    scene.add_to(line);
    run.add_to(line);
    pictures.add_to(line);
    sound.add_to(line);
    play.add_to(line);
    line.flag("--no-panels", no_panels, "Start with the panels hidden; Ctrl+B shows them");
    line.option("--fps", "N", frames_per_second,
                "Advance the clock by exactly 1/N s a frame, whatever the wall time", 1, 10000);
}

Studio::Opening::Opening(const StudioOptions& options) {
    if (options.play.alone) {
        start.engine = options.play.start(options.scene);
    } else {
        start = scene.emplace(options.scene).start();
    }
}

/// The scene is read first, so that a mistake in it is reported even where no window can open.
Studio::Studio(const StudioOptions& options, const Output& output)
    : Studio(options, Opening(options), output) {}

Studio::Studio(const StudioOptions& options, Opening opening, const Output& output)
    : options_(options),
      ends_at_fault_(options.run.ticks || (options.play.alone && !options.run.is_attended())),
      speakers_(options.sound.chosen_speakers()),
      window_(options.pictures.pixels(), title_of(opening.start.engine.scene),
              !options.play.no_vsync && !(options.frames_per_second && options.run.ticks)),
      shell_(window_, user_folder(title_of(opening.start.engine.scene))),
      run_(options.play.laid_over(options.run), with_window(opening.start.engine), output,
           Run::Pace::real_time, photograph) {
    connect(options.pictures);
    window_.set_full_screen(options.play.full_screen);
    take_pictures();
    if (!options.sound.file.empty()) {
        soundtrack_.emplace(options.sound, run_.session());
    }
    if (opening.scene) {
        bench_.emplace(*this, log_, std::move(*opening.scene), opening.start);
        desk_.emplace(window_, landmarks_, *bench_).set_wanted(!options.no_panels);
        if (!options.run.ticks && !options.run.net.asks_for_match()) {
            bench_->go_to_failure();
        }
    }
}

EngineOptions Studio::with_window(EngineOptions options) {
    options = options_.sound.laid_over(std::move(options));
    options.interfaces.emplace(ORR_SHELL_ID, &shell_.abi());
    if (!options_.play.alone) {
        options.modules.push_back(&landmarks_.module());
        options.log = log_.before(std::move(options.log));
    }
    return with_renderer(std::move(options), window_.abi());
}

void Studio::connect(const PictureOptions& pictures) {
    pictures_.emplace(pictures, run_.engine(), options_.run.ticks);
    controls_.emplace(run_.session(), window_, *pictures_);
    listening_.emplace(run_.engine(), *this);
    connect_devices();
    connect_speakers();
    run_.session().on_tick([this] { take_pictures(); });
}

/// The pictures and the sound that the command line asks for are the first world's.
void Studio::replace(EngineOptions options) {
    const std::string title = title_of(options.scene);
    run_.replace(with_window(std::move(options)), [this] {
        if (soundtrack_) {
            soundtrack_->finish();
        }
        soundtrack_.reset();
        listening_.reset();
        devices_.reset();
        controls_.reset();
        pictures_.reset();
    });
    shell_.set_folder(user_folder(title));
    present_fault_.clear();
    connect({});
}

/// The last frame may have shown an earlier tick, so a frame of no length comes first.
void Studio::take_pictures() {
    if (pictures_->are_due()) {
        run_.engine().present(1, 0);
        pictures_->take();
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

/// Nothing else could resume a game that is played alone, once a fault has paused it.
void Studio::reloaded(Engine& /*engine*/, const Journal::Reloaded& /*mark*/) {
    if (options_.play.alone && options_.run.server.address.empty()) {
        run_.session().resume();
    }
}

Outcome Studio::play() {
    return run_.play([this] { frame(); },
                     [this] {
                         if (pictures_->has_last()) {
                             run_.engine().present(1, 0);
                             pictures_->finish();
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
    if (bench_) {
        bench_->do_what_waits();
    }
    if (ends_at_fault_ && run_.session().fault()) {
        run_.session().quit();
    }
    if (!options_.play.alone) {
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
        handle(event);
    }
    if (devices_ && window_.focused() && !plays_recording(bench_)) {
        devices_->poll_gamepads();
    }
    if (window_.take_close_request()) {
        ask_to_quit();
    }
}

void Studio::handle(const WindowEvent& event) {
    if (options_.play.toggles_full_screen(event)) {
        window_.set_full_screen(!window_.is_full_screen());
        return;
    }
    if (desk_ && !desk_->feed(event)) {
        return;
    }
    const auto* key = std::get_if<KeyEvent>(&event);
    if (desk_ && !desk_->is_shown() && key != nullptr && key->down && key->key == GLFW_KEY_ESCAPE) {
        ask_to_quit();
    } else if (desk_ && (key != nullptr || !desk_->is_shown())) {
        // With the panels, the viewport has the pointer.
        bench_->attempt([&] { std::visit(*controls_, event); });
    }
    if (devices_ && (lets_go(event) || !plays_recording(bench_))) {
        std::visit(*devices_, event);
    }
}

/// Where there is no room to ask, the draft keeps unsaved work.
void Studio::ask_to_quit() {
    if (bench_ && (bench_->has_unsaved_changes() || bench_->editing().has_unsaved_commands())) {
        desk_->set_wanted(true);
        bench_->wishes().quit = desk_->is_shown();
    }
    if (!bench_ || !bench_->wishes().quit) {
        run_.session().quit();
    }
}

void Studio::advance(Clock::Duration elapsed) {
    if (options_.frames_per_second) {
        run_.session().advance_frame(static_cast<std::uint32_t>(*options_.frames_per_second));
    } else {
        run_.session().advance(elapsed);
    }
}

void Studio::present(Clock::Duration elapsed) {
    const float seconds = options_.frames_per_second
                              ? 1 / static_cast<float>(*options_.frames_per_second)
                              : std::chrono::duration<float>(elapsed).count();
    if (const auto* audio = run_.engine().find<orr_audio>()) {
        const Clock& clock = run_.session().clock();
        Audio(*audio).set_speed(clock.paused() ? 0 : static_cast<float>(clock.speed()));
    }
    if (desk_) {
        desk_->place_view();
    }
    const bool is_drawn = try_to_present(seconds);
    if (desk_) {
        run_.engine().kernel().profile.begin("studio.panels");
        desk_->draw(std::chrono::duration<float>(elapsed).count());
        run_.engine().kernel().profile.end_all();
    }
    if ((is_drawn || (desk_ && desk_->is_shown())) && window_.size().height != 0) {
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
