#include "engine/module_search.hpp"
#include "session/session.hpp"
#include "support/test_engine.hpp"

#include <orrery/components/physics.hpp>

#include <gmock/gmock.h>

#include <future>

namespace orrery::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

EngineOptions balls(std::uint64_t seed, std::uint32_t threads = 1) {
    EngineOptions options{.scene = read_scene(find_scene("balls")), .threads = threads};
    options.scene.seed = seed;
    return options;
}

std::uint64_t hash_after(const EngineOptions& options, std::uint64_t ticks) {
    Engine engine(options);
    step(engine, ticks);
    return engine.hash();
}

TEST(Engines, RunSideBySideInOneProcess) {
    const std::uint64_t first_alone = hash_after(balls(1), 300);
    const std::uint64_t second_alone = hash_after(balls(2), 300);
    ASSERT_NE(first_alone, second_alone);

    Engine first(balls(1));
    Engine second(balls(2, 2));
    std::future<std::uint64_t> third = std::async(std::launch::async, hash_after, balls(1, 3), 300);
    for (int tick = 0; tick < 300; ++tick) {
        first.step();
        second.step();
    }
    EXPECT_EQ(first.hash(), first_alone);
    EXPECT_EQ(second.hash(), second_alone);
    EXPECT_EQ(third.get(), first_alone);
}

TEST(Balls, EachPressOfSpawnAddsTen) {
    Engine engine(balls(42));
    const Read<Body> bodies(engine.world());
    EXPECT_EQ(bodies.size(), 40);
    engine.submit(SetAction{"spawn", 0, 1});
    step(engine, 10);
    EXPECT_EQ(bodies.size(), 50);
}

TEST(Journal, AnEditAppliesAtOnceIsStampedWithTheNextTickAndIsReplayed) {
    Engine engine(balls(42));
    const Engine::Snapshot start = engine.snapshot();
    step(engine, 10);
    const std::uint64_t unedited = engine.hash();
    set(engine, "physics.gravity.y=-2");
    engine.submit(SpawnEntity{{{{"name", "late"},
                                {"body", Value::Table{}},
                                {"collider.radius", 0.4},
                                {"transform.position.y", 9}}}});
    engine.submit(DespawnEntity{"20v1"});
    EXPECT_EQ(number_at(engine, "physics.gravity.y"), -2);
    EXPECT_EQ(engine.journal().entries().front().tick, 11);
    step(engine, 10);
    const std::uint64_t edited = engine.hash();

    engine.restore(start);
    step(engine, 10);
    EXPECT_EQ(engine.hash(), unedited);
    step(engine, 10);
    EXPECT_EQ(engine.hash(), edited);
}

TEST(Journal, AnEditInThePastDropsTheFuture) {
    Engine engine(balls(42));
    const Engine::Snapshot start = engine.snapshot();
    step(engine, 10);
    set(engine, "physics.gravity.y=-2");
    engine.restore(start);
    set(engine, "physics.substeps=2");
    step(engine, 20);
    EXPECT_NEAR(number_at(engine, "physics.gravity.y"), -9.81, 1e-6);
    EXPECT_EQ(engine.journal().entries().size(), 1);
}

TEST(Phases, RunInOrderAndObserveIsToldHowTheWorldArrived) {
    std::vector<std::string> runs;
    const InlineModule module("phases", [&](orrery::Setup& setup) {
        for (const Phase phase :
             {Phase::present, Phase::observe, Phase::react, Phase::logic, Phase::startup}) {
            const std::string name(phase_name(static_cast<std::uint32_t>(phase)));
            setup.system(name, phase, [&runs, name](const Tick& tick) {
                const std::array<std::string, 3> arrivals{"", " again", " by a jump"};
                runs.push_back(name + ' ' + std::to_string(tick.number) +
                               arrivals.at(tick.arrival));
            });
        }
    });
    Engine engine(module.in(options_for("")));
    const Engine::Snapshot start = engine.snapshot();
    engine.step();
    engine.present(0.5F, 0);
    engine.restore(start);
    engine.step();
    EXPECT_THAT(runs, ElementsAre("startup 0", "observe 0 by a jump", "logic 1", "react 1",
                                  "observe 1", "present 1", "observe 0 by a jump", "logic 1",
                                  "react 1", "observe 1 again"));
}

TEST(Phases, ObserveHearsNothingOfALookAtOtherTicksEvenIfItFails) {
    std::vector<std::uint64_t> observed;
    const InlineModule module("observer", [&](orrery::Setup& setup) {
        setup.system("note", Phase::observe,
                     [&observed](const Tick& tick) { observed.push_back(tick.number); });
    });
    Engine engine(module.in(options_for("")));
    const Engine::Snapshot start = engine.snapshot();
    step(engine, 2);
    const auto look = [&] {
        engine.restore(start);
        engine.resimulate();
        throw Error("seen enough");
    };
    EXPECT_EQ(error_of([&] { engine.look_away(look); }), "seen enough");
    EXPECT_EQ(engine.tick(), 2);
    engine.restore(start);
    EXPECT_THAT(observed, ElementsAre(0, 1, 2, 0));
}

TEST(Phases, ASystemCanBeAddedBetweenTicks) {
    orrery::Setup* kept = nullptr;
    const InlineModule module("late", [&](orrery::Setup& setup) { kept = &setup; });
    Engine engine(module.in(options_for("")));
    engine.step();
    kept->system("more", Phase::logic, [](PhysicsSettings& settings) { ++settings.substeps; });
    step(engine, 2);
    EXPECT_EQ(number_at(engine, "physics.substeps"), PhysicsSettings{}.substeps + 2);
}

TEST(Phases, APresentationModuleCannotJoinATick) {
    InlineModule module("painter",
                        [](orrery::Setup& setup) { setup.system("meddle", Phase::logic, [] {}); });
    module.descriptor().kind = ORR_MODULE_PRESENTATION;
    EXPECT_THAT(error_of([&] { const Engine engine(module.in(options_for(""))); }),
                HasSubstr("a presentation module cannot add \"meddle\" to the logic phase"));
}

void add_trap(Setup& setup) {
    setup.system("trap", Phase::react, [](const Tick& tick, const PhysicsSettings& settings) {
        if (tick.number == 5 && settings.sleep) {
            throw Error("sprung");
        }
    });
}

TEST(Faults, AbandonTheTickUntilARestore) {
    const InlineModule trap("trap", add_trap);
    Engine engine(trap.in(balls(42)));
    EXPECT_EQ(error_of([&] { step(engine, 9); }), "tick 5: system trap.trap failed: sprung");
    EXPECT_THAT(error_of([&] { engine.step(); }), HasSubstr("abandoned"));
}

TEST(Session, PausesWithAFaultedTickUndoneAndGoesOnOnceItIsMended) {
    const InlineModule trap("trap", add_trap);
    EngineOptions options = trap.in(balls(42));
    options.log = [](LogLevel, std::string_view, std::string_view) {};
    Engine engine(options);
    Session session(engine, {.survives_faults = true});
    session.advance_frame(10);
    EXPECT_TRUE(session.paused());
    EXPECT_EQ(session.fault()->blame().system, "trap");
    EXPECT_EQ(engine.hash(), hash_after(balls(42), 4));

    set(engine, "physics.sleep=false");
    session.resume();
    session.advance_frame(10);
    EXPECT_EQ(engine.tick(), 16);
    EXPECT_FALSE(session.fault());
}

TEST(Session, StopsAtItsLastTickInTheMiddleOfAFrame) {
    Engine engine(options_for(""));
    Session session(engine, {.last_tick = 10});
    while (!session.finished()) {
        session.advance_frame(30);
    }
    EXPECT_EQ(engine.tick(), 10);
}

} // namespace
} // namespace orrery::test
