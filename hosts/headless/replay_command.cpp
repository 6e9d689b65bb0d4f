#include "headless_run.hpp"
#include "subcommands.hpp"

#include "launch/scene_options.hpp"
#include "timeline/manifest.hpp"
#include "verification/replay_check.hpp"
#include "verification/watchdog.hpp"

#include <fmt/core.h>

#include <memory>

namespace orrery {
namespace {

struct ReplayRequest {
    std::string file;
    std::optional<std::uint64_t> to;
    ModuleOptions modules;
    RunOptions run;
    PictureOptions pictures;
    SoundOptions sound;
};

/// A recording that ends in a fault is played into it, and one that a crash cut short can be.
std::uint64_t ticks_to_play(const Recording& recording, std::optional<std::uint64_t> to) {
    if (to && (*to < recording.first_tick() ||
               *to > recording.last_tick() +
                         (recording.is_whole() && recording.fault().empty() ? 0 : 1))) {
        throw Error(fmt::format("--to: the recording holds ticks {} to {}", recording.first_tick(),
                                recording.last_tick()));
    }
    return to.value_or(recording.last_tick_tried()) - recording.first_tick();
}

void describe_replay(const Recording& recording, const Engine& engine,
                     const std::optional<Divergence>& divergence, Value& object,
                     std::string& text) {
    Value::List changed;
    for (const Drift& change : changes_since(recording.start()->manifest, engine)) {
        changed.emplace_back(
            Value::Table{{"kind", change.kind}, {"name", change.name}, {"how", change.how}});
        text += divergence ? fmt::format("changed: {}\n", describe(change)) : "";
    }
    for (const Journal::Reloaded& mark : recording.reloads()) {
        for (const std::string& name : mark.names) {
            const std::string how = fmt::format("was reloaded after tick {} of the run", mark.tick);
            changed.emplace_back(Value::Table{{"kind", "reload"}, {"name", name}, {"how", how}});
            text += divergence ? fmt::format("changed: \"{}\" {}\n", name, how) : "";
        }
    }
    if (!recording.is_whole()) {
        fmt::print(stderr,
                   "warning: the recording is cut short after tick {}: its run crashed or was "
                   "killed, or the file was cut\n",
                   recording.last_tick());
    }
    if (divergence) {
        text += "the replay differs from the recording:\n" +
                describe(*divergence, "recorded", "replayed");
    } else {
        text += fmt::format("ticks {} to {} match the recording\n", recording.first_tick(),
                            std::min(engine.tick(), recording.last_tick()));
    }
    object.set("whole", recording.is_whole());
    object.set("changed", changed);
    object.set("divergence", to_value(divergence));
}

Outcome replay(ReplayRequest options, const Output& output) {
    const Recording recording = Recording::read(options.file);
    options.run.ticks = ticks_to_play(recording, options.to);
    if (options.to.value_or(recording.last_tick()) == recording.last_tick()) {
        add_broken_check(recording.ending(), options.run.checks);
    }
    HeadlessRun host(options.run, options.pictures, options.sound,
                     options.modules.laid_over(recording.engine_options(options.file)), output);
    Engine& engine = host.run().engine();
    engine.check_exact("replay");

    ReplayCheck check(recording, engine);
    std::optional<Divergence> divergence;
    std::optional<Watchdog> watchdog;
    const auto watch_tick_that_hung = [&, limit = recording.ending().tick_limit_ms()] {
        watchdog.reset();
        if (limit != 0 && !divergence && engine.tick() == recording.last_tick() &&
            !host.run().session().finished()) {
            watchdog.emplace(std::chrono::milliseconds(limit));
        }
    };
    host.run().add_check({"matches the recording",
                          [&] {
                              divergence = check.check();
                              watch_tick_that_hung();
                              return divergence ? describe(*divergence, "recorded", "replayed")
                                                : "";
                          },
                          [&](Value& object, std::string& text) {
                              describe_replay(recording, engine, divergence, object, text);
                          }});
    return host.play();
}

} // namespace

Subcommand add_replay_command(CommandLine& program) {
    const auto options = std::make_shared<ReplayRequest>();
    CommandLine line =
        program.subcommand("replay", "Run a recording again, and check the hash of every tick");
    line.required("FILE", options->file, "A recording");
    line.option("--to", "TICK", options->to, "Stop at this tick");
    options->modules.add_to(line);
    options->run.add_results_to(line);
    options->pictures.add_to(line);
    options->sound.add_to(line);
    return {line, [options](const Output& output) { return replay(*options, output); }};
}

} // namespace orrery
