// What it costs to open a recording that is ten times as long.
#include "comparison.hpp"

#include "kernel/files.hpp"
#include "timeline/recorder.hpp"
#include "timeline/recording.hpp"

namespace orrery::bench {
namespace {

std::string recording_of(std::uint64_t ticks) {
    const ScratchFolder folder;
    Engine engine({.scene = parse_scene("actions.look = []\n"
                                        "entity = [{ transform = {}, velocity.linear.x = 1 }]",
                                        "benchmark", "."),
                   .threads = 1});
    Recorder recorder(engine, folder.path() / "run.orrec");
    const Listening listening(engine, recorder);
    while (engine.tick() < ticks) {
        engine.submit(SetAction{"look", 0, static_cast<float>(engine.tick())});
        engine.step();
    }
    recorder.finish(engine);
    return read_file(folder.path() / "run.orrec");
}

Contender opening(std::uint64_t ticks) {
    return [bytes = recording_of(ticks)] { return cpu_seconds([&] { keep(Recording(bytes)); }); };
}

} // namespace

std::vector<Row> recording_benchmark(const Choice& /*choice*/) {
    return {compare({.measure = "opening a recording of 500,000 ticks, each with an input",
                     .peer = "50,000",
                     .target = 13},
                    opening(500'000), opening(50'000), 5)};
}

} // namespace orrery::bench
