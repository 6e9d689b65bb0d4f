// The state subsystem can be swapped: tests/modules/plain_state gives the hashes of the real one.
#include "conformance/state_world.hpp"
#include "conformance/suites.hpp"
#include "support/files.hpp"
#include "support/test_engine.hpp"
#include "timeline/save.hpp"

#include <gtest/gtest.h>

#include <random>

namespace orrery::test {
namespace {

using conformance::state::Bench;

EngineOptions with_plain_state(EngineOptions options) {
    options.scene.uses["state"] = {test_module("plain_state"), "--use"};
    return options;
}

EngineOptions plain_options_for(std::string_view scene) {
    return with_plain_state(options_for(scene));
}

/// Compares the hash of every tick.
void step_both(Engine& real, Engine& plain, int ticks) {
    for (int i = 0; i < ticks && real.hash() == plain.hash(); ++i) {
        real.step();
        plain.step();
    }
    ASSERT_EQ(plain.hash(), real.hash()) << "at tick " << real.tick();
}

void expect_same_run(const std::filesystem::path& file) {
    EngineOptions options{
        .scene = read_scene(file), .threads = 2, .log = standard_error_sink(LogLevel::error)};
    if (file.stem() == "boids") {
        options.overrides = {{"swarm.count", 2000}};
    }
    Engine real(options);
    Engine plain(with_plain_state(options));
    ASSERT_NE(plain.modules().find("plain_state"), nullptr);
    ASSERT_EQ(plain.modules().find("state"), nullptr);
    const int ticks = real.entity_count() > 1000 ? 2 : 40;
    step_both(real, plain, ticks);

    const Engine::Snapshot real_moment = real.snapshot();
    const Engine::Snapshot plain_moment = plain.snapshot();
    for (const auto& [action, bindings] : options.scene.actions) {
        real.submit(SetAction{action, 0, 1});
        plain.submit(SetAction{action, 0, 1});
    }
    step_both(real, plain, ticks);
    const Save of_real = make_save(real);
    const Save of_plain = make_save(plain);

    real.restore(real_moment);
    plain.restore(plain_moment);
    step_both(real, plain, ticks / 2);

    load_save(real, of_plain);
    load_save(plain, of_real);
    EXPECT_EQ(plain.hash(), of_real.world.hash());
    step_both(real, plain, ticks / 2);
}

TEST(PlainState, GivesEveryBuiltInSceneItsHashesThroughRestoresAndEachOthersSaves) {
    std::size_t scenes = 0;
    for (const auto& file : std::filesystem::directory_iterator(scene_folder())) {
        if (file.path().extension() == ".toml") {
            SCOPED_TRACE(file.path().stem());
            expect_same_run(file.path());
            ++scenes;
        }
    }
    EXPECT_GE(scenes, 10);
}

void change_at_random(const Bench& bench, std::mt19937& random) {
    const auto below = [&](std::uint32_t limit) {
        return static_cast<std::uint32_t>(random() % limit);
    };
    const Entity entity = bench.world.entity_at(below(150));
    const Entity other = bench.world.entity_at(below(150));
    const std::uint32_t count = below(12);
    const auto points = static_cast<std::int32_t>(below(1000));
    const std::array<std::function<void()>, 11> changes{
        [&] { bench.world.settle(); },
        [&] { bench.scores.attach(bench.world.spawn(count / 3), {points}); },
        [&] { bench.world.despawn(entity); },
        [&] { bench.scores.attach(entity, {points}); },
        [&] { bench.scores.detach(entity); },
        [&] { bench.ropes.attach(entity); },
        [&] {
            bench.parents.attach(std::max(entity, other),
                                 {entity != other ? std::min(entity, other) : Entity{}});
        },
        [&] { bench.pings.emit({points}); },
        [&] { bench.cells.insert({points}); },
        [&] { bench.cells.erase(entity.slot, count); },
        [&] {
            if (bench.ropes.find(entity) != nullptr) {
                bench.ropes.resize(entity.slot, &conformance::state::Rope::knots, count);
                if (count != 0) {
                    bench.knots.edit_at(bench.ropes.find(entity)->knots.first)->points = points;
                }
            }
        }};
    changes[below(changes.size())]();
}

/// The hash after each scope of a run that depends on the seed alone.
std::vector<std::uint64_t> random_run(const conformance::OptionsFor& options, std::uint32_t seed) {
    const Bench bench(options);
    const Changes<conformance::state::Score> scores(bench.world);
    const Changes<Parent> parents(bench.world);
    std::mt19937 random(seed);
    std::vector<StateControl::Snapshot> moments;
    std::vector<std::uint64_t> hashes;
    while (hashes.size() < fuzz_operations(1000)) {
        moments.push_back(bench.control.snapshot());
        bench.control.begin_tick();
        for (int scope = 0; scope < 4; ++scope) {
            bench.system(random() % 4, [&] {
                for (int i = 0; i < 8; ++i) {
                    change_at_random(bench, random);
                }
            });
            hashes.push_back(bench.control.hash());
        }
        bench.control.end_tick();
        if (random() % 20 == 0) {
            bench.control.restore(moments[random() % moments.size()]);
            bench.control.validate();
        }
    }
    return hashes;
}

TEST(PlainState, AgreesWithTheRealOneOnRandomChanges) {
    for (const std::uint32_t seed : {1, 2, 3}) {
        EXPECT_EQ(random_run(plain_options_for, seed), random_run(options_for, seed)) << seed;
    }
}

TEST(PlainState, PassesTheConformanceSuitesThatTheRealOnePasses) {
    for (const auto& suite : {conformance::state_suite(), conformance::state_control_suite()}) {
        for (const conformance::Case& each : suite.cases) {
            EXPECT_EQ(error_of([&] { each.run(options_for); }), "") << each.name;
            EXPECT_EQ(error_of([&] { each.run(plain_options_for); }), "") << each.name;
        }
    }
}

} // namespace
} // namespace orrery::test
