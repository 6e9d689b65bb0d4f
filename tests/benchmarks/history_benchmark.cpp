// Whether history keeps to its budget through a long game: a million ticks are over four hours.
#include "comparison.hpp"

#include "engine/module_search.hpp"
#include "timeline/history.hpp"

#include <orrery/random.hpp>

#include <algorithm>

namespace orrery::bench {
namespace {

constexpr std::uint64_t ticks = 1'000'000;
constexpr double mebibyte = 1 << 20U;

/// A stick that is never still, and buttons now and then. "start" begins each new round.
void play(Engine& engine) {
    const std::uint64_t tick = engine.tick();
    Random random(1, "player", tick, 0);
    engine.submit(SetAction{"move_x", 0, random.between(-1, 1)});
    engine.submit(SetAction{"move_z", 0, random.between(-1, 1)});
    for (const auto& [action, period] : {std::pair{"jump", 70U}, {"dash", 110U}, {"start", 300U}}) {
        if (tick % period < 2) {
            engine.submit(SetAction{action, 0, tick % period == 0 ? 1.0F : 0.0F});
        }
    }
    engine.step();
}

Row against_budget(std::string measure, double bytes) {
    return filled({.measure = std::move(measure), .peer = "the budget", .unit = "MiB", .target = 1},
                  bytes / mebibyte, History::default_budget / mebibyte);
}

} // namespace

std::vector<Row> history_benchmark(const Choice& /*choice*/) {
    reset_peak_memory();
    Engine engine({.scene = read_scene(find_scene("arena")), .threads = 1});
    History history(engine);
    std::vector<std::uint64_t> hashes; // Of the tick before each thousandth.
    std::size_t counted = 0;
    while (engine.tick() < ticks) {
        play(engine);
        if (engine.tick() % History::near_interval == 0) {
            counted = std::max(counted, history.bytes());
        }
        if (engine.tick() % 1000 == 999) {
            hashes.push_back(engine.hash());
        }
    }

    // A history that kept nothing would be within any budget.
    const std::uint64_t oldest = history.first_tick() / 1000;
    history.seek(oldest * 1000 + 999);
    if (engine.hash() != hashes.at(oldest)) {
        throw Error("history does not lead back to the ticks that were made");
    }
    return {against_budget("a million ticks of arena: history's own count at its peak",
                           static_cast<double>(counted)),
            against_budget("a million ticks of arena: the whole process at its peak, resident",
                           peak_resident_mebibytes() * mebibyte),
            filled({.measure = "the ticks that it can still go back over",
                    .peer = "all that were made",
                    .unit = "thousand"},
                   static_cast<double>(ticks - history.first_tick()) / 1000, ticks / 1000.0),
            filled({.measure = "the keyframes that it holds",
                    .peer = "one each 500 ticks",
                    .unit = "keyframes"},
                   static_cast<double>(history.keyframe_count()),
                   static_cast<double>(ticks - history.first_tick()) / History::far_interval)};
}

} // namespace orrery::bench
