// What recording and seeking cost, in ticks of 1,000 awake, colliding bodies.
#include "comparison.hpp"

#include "engine/module_search.hpp"
#include "kernel/files.hpp"
#include "timeline/history.hpp"
#include "timeline/recorder.hpp"

#include <orrery/random.hpp>

#include <algorithm>

namespace orrery::bench {
namespace {

constexpr std::uint64_t ticks_a_minute = std::uint64_t{60} * 120;

EngineOptions pile() {
    return {.scene = read_scene(find_scene("balls")),
            .overrides = {{"balls.count", 1000}, {"physics.sleep", false}},
            .threads = 1};
}

double seconds_a_tick(Engine& engine, std::size_t ticks) {
    return cpu_seconds([&] { engine.step(); }, ticks);
}

/// Twins make the same ticks in turn. A round is long enough to hold a keyframe of the file.
Row recording(Engine& recorded, Engine& plain) {
    const ScratchFolder folder;
    Recorder recorder(recorded, folder.path() / "run.orrec");
    const Listening listening(recorded, recorder);
    return compare(
        {.measure = "a tick, with history and a recording", .peer = "a plain tick", .target = 1.1},
        [&] { return seconds_a_tick(recorded, Recorder::keyframe_interval); },
        [&] { return seconds_a_tick(plain, Recorder::keyframe_interval); }, 15);
}

/// Each seek is to the tick just before a keyframe, which is the farthest from the one before.
Row seeking(Row row, Engine& engine, History& history, Engine& plain, std::uint64_t reach,
            std::uint64_t interval) {
    Random random(1, "seek", 0, 0);
    const std::uint64_t last = history.last_tick();
    const Contender seek = [&] {
        history.seek(last);
        const std::uint64_t target =
            last - interval * (1 + random.below(static_cast<std::uint32_t>(reach / interval - 1))) -
            1;
        const double seconds = cpu_seconds([&] { history.seek(target); });
        keep(engine.hash());
        return seconds;
    };
    return compare(std::move(row), seek, [&] { return seconds_a_tick(plain, interval); }, 15);
}

} // namespace

std::vector<Row> timeline_benchmark(const Choice& /*choice*/) {
    Engine engine(pile());
    Engine plain(pile());
    History history(engine);
    std::vector<Row> rows{recording(engine, plain)};

    while (engine.tick() < 10 * ticks_a_minute) {
        engine.step();
    }
    constexpr double mebibyte = 1 << 20U;
    const double used = static_cast<double>(history.bytes()) / mebibyte;
    const double budget = History::default_budget / mebibyte;
    rows.push_back({"ten minutes of history", "the budget", "MiB", used, budget, used / budget, 1});
    rows.push_back(seeking(
        {.measure = "the longest seek in the last minute", .peer = "a plain tick", .target = 60},
        engine, history, plain, ticks_a_minute, History::near_interval));
    rows.push_back(seeking(
        {.measure = "the longest seek in ten minutes", .peer = "a plain tick", .target = 600},
        engine, history, plain, 10 * ticks_a_minute, History::far_interval));
    std::ranges::copy(remote_step(), std::back_inserter(rows));
    return rows;
}

} // namespace orrery::bench
