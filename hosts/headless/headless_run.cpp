#include "headless_run.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace orrery {
namespace {

/// How long a stop signal may have to wait to be noticed.
constexpr Clock::Duration longest_sleep = std::chrono::milliseconds(50);

std::function<void()> real_time_frame(Run& run) {
    return [&run, last = std::chrono::steady_clock::now()]() mutable {
        const bool was_paused = run.session().paused();
        run.serve(std::min(run.session().idle_time().value_or(longest_sleep), longest_sleep));
        const auto now = std::chrono::steady_clock::now();
        run.session().advance(was_paused ? Clock::Duration{} : now - last);
        last = now;
    };
}

EngineOptions with_sound(EngineOptions engine, const SoundOptions& sound) {
    if (sound.file.empty() && !sound.speakers.empty()) {
        throw Error("--speakers: there is no sound without --audio");
    }
    return sound.file.empty() ? std::move(engine) : sound.laid_over(std::move(engine));
}

} // namespace

HeadlessRun::HeadlessRun(const RunOptions& options, const PictureOptions& pictures,
                         const SoundOptions& sound, EngineOptions engine, const Output& output)
    : attended_(options.is_attended()),
      run_(options, with_graphics(with_sound(std::move(engine), sound), pictures), output,
           attended_ ? Run::Pace::real_time : Run::Pace::flat_out,
           [this](Engine& world, std::uint32_t width, std::uint32_t height) {
               present();
               return photograph(world, width, height);
           }) {
    if (pictures.asks_for_any()) {
        pictures_.emplace(pictures, run_.engine(), options.ticks);
    }
    if (!sound.file.empty()) {
        soundtrack_.emplace(sound, run_.session());
    }
    if (pictures_ || soundtrack_) {
        // Every tick is presented, so that no picture depends on which others were asked for.
        const auto show = [this] {
            present();
            if (pictures_) {
                pictures_->take();
            }
        };
        show();
        run_.session().on_tick(show);
    }
}

/// The frame lasts the game's time since the last one, as far as a clock would catch up.
void HeadlessRun::present() {
    const WorldClock now = run_.engine().clock();
    const std::uint64_t before = std::exchange(presented_tick_, now.tick).value_or(now.tick);
    const auto ticks = static_cast<float>(std::max(now.tick, before) - std::min(now.tick, before));
    run_.engine().present(1,
                          std::min(ticks / static_cast<float>(now.tick_rate),
                                   std::chrono::duration<float>(Clock::longest_catch_up).count()));
}

EngineOptions HeadlessRun::with_graphics(EngineOptions engine, const PictureOptions& pictures) {
    if (pictures.asks_for_any()) {
        return with_renderer(std::move(engine), context_.abi());
    }
    engine.interfaces.emplace(ORR_GL_ID, &context_.abi());
    return engine;
}

Outcome HeadlessRun::play() {
    return run_.play(
        [this, in_real_time = real_time_frame(run_)] {
            if (!attended_ && !run_.session().online()) {
                run_.session().advance({}); // A module may have asked for a match.
            }
            attended_ || run_.session().online() ? in_real_time() : run_.session().step();
        },
        [this] {
            if (pictures_) {
                pictures_->finish();
            }
            if (soundtrack_) {
                soundtrack_->finish();
            }
        });
}

} // namespace orrery
