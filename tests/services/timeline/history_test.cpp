#include "engine/module_search.hpp"
#include "support/files.hpp"
#include "support/test_engine.hpp"
#include "timeline/history.hpp"
#include "timeline/recorder.hpp"
#include "timeline/recording.hpp"
#include "timeline/sampling.hpp"
#include "timeline/why.hpp"

#include <orrery/components/rendering.hpp>

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

using testing::HasSubstr;

EngineOptions balls() {
    return {.scene = read_scene(find_scene("balls")), .threads = 1};
}

class Seeking : public testing::Test {
protected:
    /// Steps with seeded input, edits, spawns and despawns, and notes the hash of each tick.
    void play(std::uint64_t last, std::uint64_t seed) {
        while (engine.tick() < last) {
            Random random(seed, "play", engine.tick(), 0);
            const Entity victim = engine.world().entity_at(9 + random.below(40));
            switch (random.below(40)) {
            case 0:
                engine.submit(SetAction{"spawn", 0, static_cast<float>(random.below(2))});
                break;
            case 1:
                engine.submit(SetValues{{{"physics.gravity.x", random.between(-2, 2)}}});
                break;
            case 2:
                engine.submit(SpawnEntity{{{{"body", Value::Table{}},
                                            {"collider.shape", "box"},
                                            {"transform.position.y", 8}}}});
                break;
            case 3:
                victim ? engine.submit(DespawnEntity{to_string(victim)}) : Entity{};
                break;
            default:
                break;
            }
            engine.step();
            hashes[engine.tick()] = engine.hash();
        }
    }

    Engine engine{balls()};
    History history{engine};
    std::map<std::uint64_t, std::uint64_t> hashes{{0, engine.hash()}};
};

TEST_F(Seeking, FromAnyTickGivesThatTicksHashAndRunsOnToTheSameEnd) {
    play(240, 1);
    ASSERT_GT(engine.journal().size(), 15);
    for (std::uint64_t tick = 0; tick <= 240; ++tick) {
        history.seek(tick);
        ASSERT_EQ(engine.hash(), hashes[tick]) << tick;
        step(engine, 240 - tick);
        ASSERT_EQ(engine.hash(), hashes[240]) << "from " << tick;
    }
}

TEST_F(Seeking, OtherInputMakesAnotherRunThatRepeatsTooAndIsTheOneRecorded) {
    const TemporaryFolder folder;
    Recorder recorder(engine, folder / "run.orrec");
    const Listening listening(engine, recorder);
    play(600, 1);
    const std::uint64_t first_end = engine.hash();

    history.seek(333);
    engine.submit(SetAction{"spawn", 1, 1});
    EXPECT_EQ(history.last_tick(), 333);
    play(600, 2);
    EXPECT_NE(engine.hash(), first_end);
    history.seek(100);
    step(engine, 500);
    EXPECT_EQ(engine.hash(), hashes[600]);
    recorder.finish(engine);

    const Recording recording = Recording::read(folder / "run.orrec");
    Engine replay(recording.engine_options(folder / "run.orrec"));
    for (std::uint64_t tick = 1; tick <= 600; ++tick) {
        replay.step();
        ASSERT_EQ(replay.hash(), hashes[tick]) << tick;
        ASSERT_EQ(recording.hash_at(tick), hashes[tick]) << tick;
    }
    EXPECT_EQ(recording.keyframe_at(500)->hash(), hashes[500]);
}

TEST_F(Seeking, ToThePresentTickLeavesOutItsEdits) {
    play(10, 1);
    set(engine, "physics.substeps=2");
    history.seek(10);
    EXPECT_EQ(engine.hash(), hashes[10]);
    engine.step();
    EXPECT_EQ(number_at(engine, "physics.substeps"), 2);
}

TEST_F(Seeking, FromTheMiddleOfATickUndoesIt) {
    play(10, 1);
    engine.step_system();
    EXPECT_THAT(error_of([&] { set(engine, "physics.substeps=2"); }),
                HasSubstr("in the middle of tick 11"));
    history.seek(10);
    EXPECT_EQ(engine.hash(), hashes[10]);
}

TEST(History, RestoringAwakeBodiesThatThenSleepIsTheSameEachTime) {
    Engine engine(balls());
    History history(engine);
    step(engine, 2000);
    const std::uint64_t asleep = engine.hash();
    ASSERT_EQ(to_text(engine.get("20v1/velocity.linear")), "[0, 0, 0]");
    for (int round = 0; round < 4; ++round) {
        history.seek(130);
        ASSERT_NE(to_text(engine.get("20v1/velocity.linear")), "[0, 0, 0]");
        step(engine, 1870);
        EXPECT_EQ(engine.hash(), asleep);
    }
}

/// Counts the ticks that an engine makes.
struct TickCounter final : EngineListener {
    void after_tick(Engine& /*engine*/) override { ++ticks; }
    std::uint64_t ticks = 0;
};

std::uint64_t cost_of_seeking(Engine& engine, History& history, std::uint64_t tick) {
    TickCounter counter;
    history.seek(history.last_tick());
    const Listening listening(engine, counter);
    history.seek(tick);
    return counter.ticks;
}

constexpr std::string_view movers =
    "entity = [{ transform = {}, velocity.linear = [1, 0, 0] }]\nactions.look = []";

TEST(History, KeepsKeyframesFiftyApartForTheLastMinuteAndFiveHundredBefore) {
    Engine engine(options_for(movers));
    History history(engine);
    step(engine, 30020);
    EXPECT_EQ(history.keyframe_count(), 46 + 146);
    EXPECT_EQ(cost_of_seeking(engine, history, 30020 - 7200), 20);
    EXPECT_EQ(cost_of_seeking(engine, history, 29999), 49);
    EXPECT_EQ(cost_of_seeking(engine, history, 999), 499);
}

TEST(History, ThinsTheOldestMostToStayInItsBudget) {
    constexpr std::size_t budget = 300'000;
    Engine engine(options_for(movers));
    History history(engine, budget);
    for (int round = 0; round < 100; ++round) {
        step(engine, 200);
        ASSERT_LE(history.bytes(), budget);
    }
    EXPECT_GT(history.keyframe_count(), 5);
    EXPECT_EQ(history.first_tick(), 0);
    EXPECT_LT(cost_of_seeking(engine, history, 19990), 200);
    history.seek(7777);
    EXPECT_NEAR(number_at(engine, "0v1/transform.position.x"), 7777 / 120.0, 1e-3);
}

TEST(History, ForgetsItsOldestTicksWhenTheJournalOutgrowsTheBudget) {
    constexpr std::size_t budget = 300'000;
    Engine engine(options_for(movers));
    History history(engine, budget);
    for (int tick = 0; tick < 10000; ++tick) {
        engine.submit(SetAction{"look", 0, static_cast<float>(tick)});
        engine.step();
    }
    const std::uint64_t hash = engine.hash();
    EXPECT_LE(history.bytes(), budget);
    EXPECT_THAT(error_of([&] { history.seek(0); }), HasSubstr("history holds ticks"));
    history.seek(history.first_tick());
    history.seek(10000);
    EXPECT_EQ(engine.hash(), hash);
}

TEST(History, RefusesAnInexactModuleByName) {
    InlineModule module("foreign", [](orrery::Setup&) {});
    module.descriptor().kind = ORR_MODULE_INEXACT;
    Engine engine(module.in(options_for("")));
    History history(engine);
    engine.step();
    EXPECT_THAT(error_of([&] { history.seek(0); }), HasSubstr("module \"foreign\" is inexact"));
}

TEST_F(Seeking, ASamplerGivesPastAndKeptTicksAndLeavesTheWorldWithItsEdits) {
    play(240, 1);
    engine.submit(SetValues{{{"physics.gravity.z", 1}}});
    const std::uint64_t edited = engine.hash();
    Sampler<std::uint64_t> sampler([](const Engine& then) { return then.hash(); }, {.first = 30});
    int slices = 1;
    for (; !sampler.advance(engine, history); ++slices) {
        ASSERT_EQ(engine.hash(), edited);
    }
    EXPECT_EQ(slices, 5);
    EXPECT_EQ(engine.hash(), edited);
    EXPECT_EQ(sampler.samples(), std::map(hashes.find(30), hashes.end()));

    history.seek(20);
    sampler.set_range({.interval = 120});
    EXPECT_TRUE(sampler.advance(engine, history));
    EXPECT_EQ(sampler.samples(),
              (decltype(hashes){{0, hashes[0]}, {120, hashes[120]}, {240, hashes[240]}}));

    play(130, 2);
    while (!sampler.advance(engine, history)) {
    }
    EXPECT_EQ(sampler.samples(), (decltype(hashes){{0, hashes[0]}, {120, hashes[120]}}));
}

TEST(Sampler, IsHiddenFromPresentationAndComesBackAfterAThrow) {
    int observed = 0;
    const InlineModule module("watcher", [&](orrery::Setup& setup) {
        setup.system("watch", Phase::observe, [&] { ++observed; });
    });
    Engine engine(module.in(options_for("")));
    History history(engine);
    step(engine, 70);
    const int before = observed;

    Sampler<int> sampler(
        [](const Engine& then) { return then.tick() != 10 ? 0 : throw Error("unreadable"); });
    EXPECT_FALSE(sampler.advance(engine, history));
    EXPECT_EQ(error_of([&] { sampler.advance(engine, history); }), "unreadable");
    EXPECT_EQ(engine.tick(), 70);
    EXPECT_EQ(observed, before);
    history.seek(50);
    EXPECT_EQ(observed, before + 1);
}

class Why : public testing::Test {
protected:
    std::string why(std::string_view path) {
        const std::uint64_t hash = engine.hash();
        WhySearch search(engine, history, parse_path(path));
        while (!search.advance()) {
            EXPECT_EQ(engine.hash(), hash);
        }
        EXPECT_EQ(engine.hash(), hash);
        const std::optional<ValueChange>& found = search.found();
        return !found ? "never"
                      : std::to_string(found->tick) + ' ' + found->module + '.' + found->system +
                            ' ' + to_text(found->before) + ' ' + to_text(found->after);
    }

    InlineModule module{"blink", [](orrery::Setup& setup) {
                            setup.system("off", Phase::logic, [](const Tick& tick, Light& light) {
                                light.intensity = tick.number == 77 ? 0 : light.intensity;
                            });
                            setup.system("on", Phase::react,
                                         [](Light& light) { light.intensity = 1; });
                        }};
    Engine engine{module.in(options_for("entity = [{ name = 'lamp', light = {} }]"))};
    History history{engine};
};

TEST_F(Why, FindsAValueThatChangedAndChangedBackWithinOneTickLongAgo) {
    step(engine, 400);
    EXPECT_EQ(why("lamp/light.intensity"), "77 blink.on 0 1");
    EXPECT_EQ(why("lamp/light.color"), "never");
    history.seek(76);
    EXPECT_EQ(why("lamp/light.intensity"), "never");
}

TEST_F(Why, NamesTheJournalForAnEditEvenOneJustMade) {
    step(engine, 50);
    set(engine, "lamp/light.color.r=0.5");
    EXPECT_EQ(why("lamp/light.color.r"), "51 journal.set 1 0.5");
    step(engine, 100);
    EXPECT_EQ(why("lamp/light.color.r"), "51 journal.set 1 0.5");
    engine.submit(DespawnEntity{"lamp"});
    EXPECT_EQ(why("lamp/light.color.r"), "151 journal.despawn 0.5 none");
}

} // namespace
} // namespace orrery::test
