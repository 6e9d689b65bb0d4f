// What it costs a match to find out that it guessed wrong eight ticks ago.
#include "comparison.hpp"

#include "engine/module_search.hpp"
#include "netplay/rollback.hpp"

namespace orrery::bench {
namespace {

constexpr std::uint32_t depth = 8;
constexpr std::size_t rounds = 101;

/// The scene gets an action that nothing reads, so both sides simulate the same ticks.
Row rolling_back(const std::string& name, EngineOptions options, std::uint64_t warm_up) {
    options.scene.actions["benchmark"];
    options.threads = 1;
    Engine engine(options);
    Engine plain(options);
    while (engine.tick() < warm_up) {
        engine.step();
        plain.step();
    }

    netplay::InputLog log(engine.scene(), 2, engine.tick());
    netplay::Rollback rollback(engine, log);
    const std::uint32_t action = *log.number_of("benchmark");
    const Contender ours = [&] {
        log.pad(0, engine.tick() + depth);
        for (std::uint32_t tick = 0; tick < depth; ++tick) {
            rollback.step();
        }
        log.append(1, {{action, static_cast<float>(rollback.rollbacks() + 1)}});
        log.pad(1, engine.tick());
        const std::uint64_t before = rollback.resimulated_ticks();
        const double seconds = cpu_seconds([&] { rollback.correct(); });
        if (rollback.resimulated_ticks() != before + depth) {
            throw Error("the rollback did not make all its ticks again");
        }
        rollback.confirm({});
        rollback.forget_before(engine.tick(), engine.tick());
        return seconds;
    };
    const Contender theirs = [&] { return depth * cpu_seconds([&] { plain.step(); }, depth); };
    return compare(
        {.measure = "a rollback of 8 ticks: " + name, .peer = "8 plain ticks", .target = 1.1}, ours,
        theirs, rounds);
}

EngineOptions pile(int count) {
    return {.scene = read_scene(find_scene("balls")),
            .overrides = {{"balls.count", count}, {"physics.sleep", false}}};
}

} // namespace

std::vector<Row> rollback_benchmark(const Choice& /*choice*/) {
    return {rolling_back("1,000 awake bodies", pile(1000), 600),
            rolling_back("100 awake bodies", pile(100), 600),
            rolling_back("arena, with two bots", {.scene = read_scene(find_scene("arena"))}, 600)};
}

} // namespace orrery::bench
