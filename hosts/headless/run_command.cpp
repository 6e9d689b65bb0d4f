#include "headless_run.hpp"
#include "subcommands.hpp"

#include "launch/scene_options.hpp"

#include <memory>

namespace orrery {
namespace {

struct RunRequest {
    SceneOptions scene;
    RunOptions run;
    PictureOptions pictures;
    SoundOptions sound;
};

Outcome run_scene(RunRequest options, const Output& output) {
    const bool listens = !options.run.server.address.empty();
    if (!listens && options.run.paused) {
        throw Error("--paused: nothing could resume the run; add --listen");
    }
    Start start = options.scene.start();
    options.run.sources = {options.scene.scene, options.scene.inputs};
    if (!options.run.is_attended() && !options.run.ticks) {
        options.run.ticks = options.run.net.asks_for_match()
                                ? start.recorded_ticks
                                : start.recorded_ticks.value_or(usual_ticks);
    }
    return HeadlessRun(options.run, options.pictures, options.sound, std::move(start.engine),
                       output)
        .play();
}

} // namespace

Subcommand add_run_command(CommandLine& program) {
    const auto options = std::make_shared<RunRequest>();
    CommandLine line = program.subcommand(
        "run", "Run a scene: 600 ticks at full speed, or in real time with --listen or --watch");
    options->scene.add_to(line);
    options->run.add_to(line);
    options->pictures.add_to(line);
    options->sound.add_to(line);
    return {line, [options](const Output& output) { return run_scene(*options, output); }};
}

} // namespace orrery
