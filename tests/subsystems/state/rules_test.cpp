// What the state subsystem refuses, and how it says so.
#include "tables.hpp"

#include <orrery/components/physics.hpp>

#include <gmock/gmock.h>

#include <limits>

namespace orrery::test {
namespace {

using testing::HasSubstr;

/// The fault of three ticks of a module named "rogue", in a world with the one entity "ball".
std::string fault_of(const std::function<void(Setup&)>& start,
                     std::uint32_t checks = ORR_CHECK_FINITE) {
    const InlineModule module("rogue", [&](orrery::Setup& setup) {
        (void)setup.world().table<Score>();
        start(setup);
    });
    EngineOptions options = module.in(options_for(
        "use.physics = 'none'\nentity = [{ name = 'ball', score = {}, transform = {} }]"));
    options.checks = checks;
    return error_of([&] {
        Engine engine(options);
        step(engine, 3);
    });
}

TEST(Rules, AnUndeclaredReadOrWriteFailsTheSystemEvenIfItIsIgnored) {
    EXPECT_EQ(fault_of([](orrery::Setup& setup) {
                  setup.system("peek", Phase::logic,
                               [scores = Read<Score>(setup.world())] { (void)scores.at(0); });
              }),
              "tick 1: system rogue.peek read score without declaring it");
    EXPECT_EQ(fault_of([](orrery::Setup& setup) {
                  setup.system("poke", Phase::logic,
                               [scores = Write<Score>(setup.world())](Read<Score>) {
                                   (void)scores.edit_at(0);
                               });
              }),
              "tick 1: system rogue.poke wrote score without declaring it");
}

TEST(Rules, TicksCannotSeeLocalTablesAndPresentationCannotWriteTheWorld) {
    EXPECT_THAT(fault_of([](orrery::Setup& setup) {
                    setup.system("peek", Phase::logic, [](const Glow&) {});
                }),
                HasSubstr("read glow, a local table, which is closed during a tick"));
    EXPECT_THAT(
        fault_of([](orrery::Setup& setup) { setup.system("poke", Phase::observe, [](Score&) {}); }),
        HasSubstr("wrote score, but presentation may write only local tables"));
    EXPECT_EQ(fault_of([](orrery::Setup& setup) {
                  setup.system(
                      "shine", Phase::observe,
                      [](Entity entity, const Score&, Write<Glow> glows) { glows.attach(entity); });
              }),
              "");
}

TEST(Rules, RowsCannotBeOpenedOrEntitiesSpawnedInAParallelLoop) {
    EXPECT_THAT(fault_of([](orrery::Setup& setup) {
                    setup.system(
                        "open", Phase::logic, [](Query<const Transform> all, Write<Score> scores) {
                            all.parallel_each([&](const Transform&) { (void)scores.edit_at(0); });
                        });
                }),
                HasSubstr("opened score for writing inside a parallel loop"));
    EXPECT_THAT(fault_of([](orrery::Setup& setup) {
                    setup.system(
                        "spawn", Phase::logic, [](Query<const Transform> all, Entities entities) {
                            all.parallel_each([&](const Transform&) { (void)entities.spawn(); });
                        });
                }),
                HasSubstr("inside a parallel loop"));
}

TEST(Rules, ANanOrAnInfinityIsTheFaultOfTheSystemThatWroteIt) {
    EXPECT_EQ(fault_of([](orrery::Setup& setup) {
                  setup.system("fling", Phase::logic, [](const Tick& tick, Transform& transform) {
                      transform.position.z =
                          tick.number == 2 ? std::numeric_limits<double>::infinity() : 1e308;
                  });
              }),
              "tick 2: system rogue.fling wrote a NaN or an infinity, at ball/transform.position");
    EXPECT_THAT(
        fault_of([](orrery::Setup& setup) {
            setup.system("attach", Phase::logic, [](Entity entity, Write<Velocity> velocities) {
                velocities.attach(entity,
                                  {.angular = {0, std::numeric_limits<float>::quiet_NaN(), 0}});
            });
        }),
        HasSubstr("at ball/velocity.angular"));
    EXPECT_EQ(fault_of([](orrery::Setup& setup) {
                  setup.system("count", Phase::logic,
                               [](Score& score) { score.points = UINT32_MAX; });
              }),
              "");
}

TEST(Rules, TheCheckingModeCatchesAPointerKeptPastItsSystem) {
    Score* kept = nullptr;
    EXPECT_EQ(fault_of(
                  [&](orrery::Setup& setup) {
                      setup.system("keep", Phase::logic, [&](Score& score) { kept = &score; });
                      setup.system("use", Phase::react, [&] { kept->points = 9; });
                  },
                  ORR_CHECK_POINTERS),
              "tick 1: system rogue.use wrote score through a pointer kept from an earlier system, "
              "at ball/score.points");
}

TEST(Rules, TheCheckingModeCatchesAWriteThroughAPointerForReading) {
    EXPECT_THAT(
        fault_of(
            [](orrery::Setup& setup) {
                setup.system("cheat", Phase::logic,
                             [](const Score& score) { const_cast<Score&>(score).points = 9; });
            },
            ORR_CHECK_POINTERS),
        HasSubstr(
            "rogue.cheat changed score without opening it for writing, at ball/score.points"));
}

TEST(Rules, ACycleOfParentsFailsTheSystem) {
    EXPECT_THAT(fault_of([](orrery::Setup& setup) {
                    setup.system("knot", Phase::logic, [](Entity entity, Write<Parent> parents) {
                        parents.attach(entity, {entity});
                    });
                }),
                HasSubstr("rogue.knot made an entity its own ancestor, at ball/parent.entity"));
}

struct OtherScore {
    float points = 0;
};
ORRERY_REFLECT(OtherScore, "score", ORR_TABLE_COMPONENT, 0, points);

struct Shuffled {
    std::uint32_t first = 0;
    std::uint32_t second = 0;
};
ORRERY_REFLECT(Shuffled, "shuffled", ORR_TABLE_COMPONENT, 0, second, first);

TEST(Rules, ASchemaMustAgreeWithItsNamesakeAndListItsFieldsInOrder) {
    EXPECT_THAT(
        fault_of([](orrery::Setup& setup) { (void)setup.world().table<OtherScore>(); }),
        HasSubstr(R"(table "score": it is declared twice, and the field "points" has two types)"));
    EXPECT_THAT(fault_of([](orrery::Setup& setup) { (void)setup.world().table<Shuffled>(); }),
                HasSubstr("\"second\" is out of order"));
}

/// What `validate` says of two entities after `damage` has put rows as it liked.
std::string verdict_on(const std::function<void(World)>& damage) {
    const Engine engine(options_for("entity = [{ name = 'a' }, { name = 'b', parent = 'a' }]"));
    (void)engine.world().table<Necklace>();
    (void)engine.world().table<Ping>();
    engine.control().in_scope(ORR_SCOPE_LOAD, [&] { damage(engine.world()); });
    return error_of([&] { engine.control().validate(); });
}

TEST(Validation, RefusesContentThatNoRunCouldHaveMade) {
    EXPECT_EQ(verdict_on([](World) {}), "");
    EXPECT_THAT(verdict_on([](World world) { Write<FreeSlot>(world).put(1, {2}); }),
                HasSubstr("frees a slot that is in use"));
    EXPECT_THAT(verdict_on([](World world) { Write<Occupant>(world).put(900000, {1}); }),
                HasSubstr("out of range"));
    EXPECT_THAT(verdict_on([](World world) { Write<Parent>(world).put(0, {{1, 1}}); }),
                HasSubstr("cycle of parents"));
    EXPECT_THAT(verdict_on([](World world) { Write<Parent>(world).put(1, {{0, 2}}); }),
                HasSubstr("not alive"));
    EXPECT_THAT(verdict_on([](World world) { Write<Velocity>(world).put(5, Velocity{}); }),
                HasSubstr("belongs to no entity"));
    EXPECT_THAT(verdict_on([](World world) { Write<Name>(world).put(0, {{123}}); }),
                HasSubstr("content is missing"));
    EXPECT_THAT(verdict_on([](World world) { Write<Body>(world).put(0, {BodyKind{9}}); }),
                HasSubstr("none of its choices"));
    EXPECT_THAT(verdict_on([](World world) { Write<Necklace>(world).put(0, {{4, 2}}); }),
                HasSubstr("has absent rows"));
    EXPECT_THAT(verdict_on([](World world) { Write<Ping>(world).put(0, {1}); }),
                HasSubstr("ping has 1 rows where it must have 0"));
    EXPECT_THAT(verdict_on([](World world) { Write<PhysicsSettings>(world).erase(0); }),
                HasSubstr("must have 1"));
}

} // namespace
} // namespace orrery::test
