#include "subcommands.hpp"

#include "graphics/offscreen_context.hpp"
#include "graphics/pictures.hpp"
#include "launch/run.hpp"
#include "launch/scene_options.hpp"

#include <algorithm>
#include <chrono>
#include <memory>

namespace orrery {
namespace {

constexpr std::uint64_t default_ticks = 600;

/// How long a stop signal may have to wait to be noticed.
constexpr Clock::Duration longest_sleep = std::chrono::milliseconds(50);

struct Options {
    SceneOptions scene;
    RunOptions run;
    PictureOptions pictures;
};

std::function<void()> real_time_frame(Run& run) {
    return [&run, last = std::chrono::steady_clock::now()]() mutable {
        const bool was_paused = run.session().paused();
        run.serve(std::min(run.session().idle_time().value_or(longest_sleep), longest_sleep));
        const auto now = std::chrono::steady_clock::now();
        run.session().advance(was_paused ? Clock::Duration{} : now - last);
        last = now;
    };
}

Outcome run_scene(Options options, const Output& output) {
    const bool listens = !options.run.listen.empty();
    if (!listens && options.run.paused) {
        throw Error("--paused: nothing could resume the run; add --listen");
    }
    if (!listens) {
        options.run.ticks = options.run.ticks.value_or(default_ticks);
    }

    OffscreenContext context;
    EngineOptions engine_options = options.scene.engine_options();
    const bool draws = options.pictures.asks_for_any();
    if (draws) {
        engine_options = with_renderer(std::move(engine_options), context.abi());
    }

    Run run(options.run, std::move(engine_options), output,
            listens ? Run::Pace::real_time : Run::Pace::flat_out);
    std::function<void()> at_end;
    if (draws) {
        at_end = [pictures = Pictures(options.pictures, run.engine())] { pictures.finish(); };
    }
    return run.play(listens ? real_time_frame(run) : [&] { run.session().step(); }, at_end);
}

} // namespace

Subcommand add_run_command(CommandLine& program) {
    const auto options = std::make_shared<Options>();
    CommandLine line = program.subcommand(
        "run", "Run a scene: 600 ticks at full speed, or in real time with --listen");
    options->scene.add_to(line);
    options->run.add_to(line);
    options->pictures.add_to(line);
    return {line, [options](const Output& output) { return run_scene(*options, output); }};
}

} // namespace orrery
