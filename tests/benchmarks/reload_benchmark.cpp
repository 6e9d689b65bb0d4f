// What a reload costs in a large world, beside the ticks of that world.
#include "comparison.hpp"

#include "support/files.hpp"
#include "support/test_engine.hpp"

#include <orrery/components/physics.hpp>

namespace orrery::bench {
namespace {

constexpr std::uint32_t entity_count = 100000;

/// Each entity has the plugin's component, and drifts with a velocity of its own.
void populate(orrery::Setup& setup, bool solid) {
    const orr_state& state = setup.world().abi();
    const orr_table bees = state.find_table(&state, to_abi("bee"));
    setup.system("populate", Phase::startup,
                 [&state, bees, solid](Entities entities, Write<Transform> transforms,
                                       Write<Velocity> velocities, Write<Body> bodies,
                                       Write<Collider> colliders) {
                     const std::vector<Entity> all = entities.spawn(entity_count);
                     for (const Entity entity : all) {
                         const std::uint32_t row = entity.slot / 300;
                         transforms.attach(entity,
                                           {.position = {2.0 * (entity.slot % 300), 0, 2.0 * row}});
                     }
                     velocities.attach(all, {.linear = up});
                     state.attach(&state, bees, reinterpret_cast<const orr_entity*>(all.data()),
                                  entity_count, nullptr, 0);
                     if (solid) {
                         bodies.attach(all, {.gravity_scale = 0});
                         colliders.attach(all);
                     }
                 },
                 {.access = {.writes = {bees}}});
}

/// The reload's time includes what the first tick after it takes beyond a usual one.
Row race(const Row& row, const std::string& module, const std::string& build, bool solid) {
    const test::TemporaryFolder folder;
    const auto install = [&](const std::string& name) {
        folder.write("hive.so", read_file(test::test_module("hive_" + name)));
    };
    const test::InlineModule world("world",
                                   [solid](orrery::Setup& setup) { populate(setup, solid); });
    std::optional<Engine> engine;
    const Contender ticks = [&] { return wall_seconds([&] { test::step(*engine, 30); }); };
    const Contender reload = [&] {
        engine.reset();
        install("first");
        engine.emplace(
            world.in({.scene = parse_scene("plugins = ['hive']", "hive.toml", folder.path()),
                      .threads = 1,
                      .copies_modules = true}));
        test::step(*engine, 5);
        install(build);
        const double seconds = wall_seconds([&] {
            engine->reload({{module}});
            engine->step();
        });
        return seconds - wall_seconds([&] { engine->step(); });
    };
    (void)reload();
    return compare(row, reload, ticks, 7);
}

} // namespace

std::vector<Row> reload_benchmark(const Choice& choice) {
    std::vector<Row> rows;
    const auto add = [&](const char* measure, const char* module, const char* build, bool solid) {
        if (const Row row{.measure = measure, .peer = "30 ticks", .target = 1}; choice.has(row)) {
            rows.push_back(race(row, module, build, solid));
        }
    };
    add("new code, 100,000 entities", "hive", "faster", false);
    add("a new layout for all of them", "hive", "reshaped", false);
    add("physics, 100,000 bodies", "physics", "first", true);
    return rows;
}

} // namespace orrery::bench
