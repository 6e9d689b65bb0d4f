#include "tables.hpp"

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

using testing::ElementsAre;

class State : public testing::Test {
protected:
    Entity spawn(std::uint32_t points = 0) {
        Entity entity;
        edit(engine, [&] { scores.attach(entity = Entities(world).spawn(), {points}); });
        return entity;
    }

    void despawn(Entity entity) {
        edit(engine, [&] { Entities(world).despawn(entity); });
    }

    Engine engine{state_only()};
    World world = engine.world();
    Write<Score> scores{world};
    Write<Glow> glows{world};
};

TEST_F(State, ASpawnAfterARestoreGetsTheSameIdAndADespawnedHandleReadsAsDead) {
    const Entity old = spawn();
    despawn(old);
    const Engine::Snapshot snapshot = engine.snapshot();
    const Entity first = spawn();
    engine.restore(snapshot);
    EXPECT_FALSE(world.alive(first));
    EXPECT_EQ(spawn(), first);

    EXPECT_EQ(first.slot, old.slot);
    EXPECT_FALSE(world.alive(old));
    EXPECT_EQ(scores.find(old), nullptr);
    EXPECT_NE(scores.find(first), nullptr);
}

TEST_F(State, FindsANameAsSoonAsItIsSettledOrWrittenInPlace) {
    const Entity entity = spawn();
    const Write<Name> names(world);
    edit(engine, [&] {
        EXPECT_FALSE(world.find("settled"));
        names.attach(entity, {world.store("settled")});
        world.abi().settle(&world.abi());
        EXPECT_EQ(world.find("settled"), entity);

        names.edit(entity)->text = world.store("rewritten");
        EXPECT_FALSE(world.find("settled"));
        EXPECT_EQ(world.find("rewritten"), entity);
        names.detach(entity);
    });
    EXPECT_FALSE(world.find("rewritten"));
}

/// Each tick it despawns one entity by a seeded draw, spawns two, and changes the rest in parallel.
void add_churn(Setup& setup) {
    setup.system("churn", Phase::logic,
                 [](const Tick& tick, Entities entities, Write<Score> scores, Query<Score> all) {
                     all.parallel_each([](Score& score) { score.points = score.points * 31 + 1; });
                     entities.despawn(
                         entities.entity_at(tick.random("victim").below(scores.size() + 1)));
                     scores.attach(entities.spawn(), {static_cast<std::uint32_t>(tick.number)});
                     scores.attach(entities.spawn());
                 });
}

std::vector<Entity> entities_in_order(const Engine& engine) {
    std::vector<Entity> entities;
    Read<Score>(engine.world()).each([&](std::uint32_t slot, const Score&) {
        entities.push_back(engine.world().entity_at(slot));
    });
    return entities;
}

TEST(Rewind, AWorldThatRollsBackAcrossSpawnsAndDespawnsMatchesATwinThatNeverDoes) {
    const InlineModule churn("churn", add_churn);
    Engine twin(churn.in(state_only()));
    Engine rewound(churn.in(state_only()));
    for (int tick = 0; tick < 100; ++tick) {
        const Engine::Snapshot before = rewound.snapshot();
        step(rewound, 5);
        rewound.restore(before);
        rewound.step();
        twin.step();
        ASSERT_EQ(rewound.hash(), twin.hash());
    }
    EXPECT_EQ(entities_in_order(rewound), entities_in_order(twin));
    EXPECT_GT(twin.entity_count(), 100);
}

TEST(Rewind, TheCheckingModeChangesNoHash) {
    const InlineModule churn("churn", add_churn);
    Engine plain(churn.in(state_only()));
    Engine checked(churn.in(state_only()));
    checked.control().set_checks(ORR_CHECK_FINITE | ORR_CHECK_POINTERS);
    step(plain, 50);
    step(checked, 50);
    EXPECT_EQ(checked.hash(), plain.hash());
}

TEST_F(State, APointerForReadingSeesALaterWriteWithOrWithoutASnapshot) {
    const Entity entity = spawn(1);
    for (const bool shared : {false, true}) {
        const Engine::Snapshot snapshot = shared ? engine.snapshot() : Engine::Snapshot{};
        const std::uint32_t before = scores.find(entity)->points;
        edit(engine, [&] {
            const Score* read = scores.find(entity);
            ++scores.edit(entity)->points;
            EXPECT_EQ(read->points, before + 1);
        });
        if (shared) {
            engine.restore(snapshot);
            EXPECT_EQ(scores.find(entity)->points, before);
        }
    }
}

TEST_F(State, ASnapshotAndAHashCostOnlyWhatChanged) {
    edit(engine, [&] { scores.attach(Entities(world).spawn(100000)); });
    (void)engine.hash();
    const orr_state_statistics before = engine.control().statistics();
    const Engine::Snapshot snapshot = engine.snapshot();
    edit(engine, [&] {
        scores.edit_at(70000)->points = 1;
        scores.scatter(std::array{5U}, std::array{Score{}});
    });
    (void)engine.hash();
    EXPECT_EQ(engine.control().statistics().pages_copied - before.pages_copied, 1);
    EXPECT_EQ(engine.control().statistics().blocks_hashed - before.blocks_hashed, 1);
}

TEST_F(State, LocalRowsAreNotHashedOrRolledBackButGoWithTheirEntity) {
    const Entity older = spawn();
    const Engine::Snapshot snapshot = engine.snapshot();
    const Entity newer = spawn();
    const std::uint64_t hash = engine.hash();
    edit(engine, [&] { glows.attach(std::array{older, newer}); });
    EXPECT_EQ(engine.hash(), hash);

    engine.restore(snapshot);
    EXPECT_NE(glows.find(older), nullptr);
    EXPECT_EQ(glows.find(spawn()), nullptr);
}

TEST_F(State, ATableAddedAfterASnapshotIsEmptyAgainAfterTheRestore) {
    const Engine::Snapshot snapshot = engine.snapshot();
    const std::uint64_t hash = engine.hash();
    const Write<Tile> tiles(world);
    edit(engine, [&] { tiles.put(3, {1}); });
    engine.restore(snapshot);
    EXPECT_EQ(engine.hash(), hash);
}

TEST_F(State, BlobsThatNothingNamesAreFreedAndThoseOfASnapshotKept) {
    const Entity entity = spawn();
    const auto rename = [&](const std::string& name) {
        edit(engine, [&] { Write<Name>(world).attach(entity, {world.store(name)}); });
        engine.step();
    };
    rename("first");
    const Engine::Snapshot snapshot = engine.snapshot();
    for (int i = 0; i < 2000; ++i) {
        rename(std::string(1000, 'x') + std::to_string(i));
    }
    EXPECT_LT(engine.control().statistics().blobs, 500);
    EXPECT_FALSE(world.find("first"));

    engine.restore(snapshot);
    EXPECT_EQ(world.label(entity), "first");
    EXPECT_EQ(world.find("first"), entity);
}

TEST(Hierarchy, AChildIsPlacedInItsParentsFrameAndDespawnedWithIt) {
    Engine engine(options_for(R"(
        [[entity]]
        name = "hand"
        parent = "arm"
        transform = { position = [1, 0, 0] }
        [[entity]]
        name = "arm"
        parent = "body"
        transform = { position = [0, 1, 0], scale = [3, 3, 3] }
        [[entity]]
        name = "body"
        transform = { position = [10, 0, 0], euler_degrees = [0, 90, 0] }
        [[entity]]
        name = "bystander"
    )"));
    const World world = engine.world();
    EXPECT_LT(length(world.world_transform(world.find("hand")).position - DVec3{10, 1, -3}), 1e-5);
    EXPECT_THAT(world.children(world.find("body")), ElementsAre(world.find("arm")));

    engine.submit(DespawnEntity{"body"});
    EXPECT_EQ(engine.entity_count(), 1);
}

TEST(Events, EverySystemSeesEachOnceWhetherItRunsBeforeOrAfterTheEmitter) {
    std::map<std::string, std::vector<std::uint32_t>> seen;
    const InlineModule module("events", [&](orrery::Setup& setup) {
        const auto listen = [&](const std::string& name, const Read<Ping>& pings) {
            pings.each([&](std::uint32_t, const Ping& ping) { seen[name].push_back(ping.number); });
        };
        setup.system("start", Phase::startup, [](Write<Ping> pings) { pings.emit({0}); });
        setup.system("a", Phase::logic, [listen](Read<Ping> pings) { listen("a", pings); });
        setup.system("b", Phase::logic, [listen](const Tick& tick, Write<Ping> pings) {
            listen("b", pings);
            if (tick.number <= 2) {
                pings.emit({static_cast<std::uint32_t>(tick.number)});
            }
        });
        setup.system("c", Phase::logic, [listen](const Tick& tick, Write<Ping> pings) {
            listen("c", pings);
            if (tick.number == 2) {
                pings.emit({3});
            }
        });
    });
    Engine engine(module.in(state_only()));
    step(engine, 5);
    for (const char* system : {"a", "b", "c"}) {
        EXPECT_THAT(seen[system], ElementsAre(0, 1, 2, 3)) << system;
    }
    EXPECT_EQ(Read<EventBatch>(engine.world()).size(), 0);
}

TEST(Events, ASystemHearsOfComponentsAttachedAndDetached) {
    std::vector<std::string> heard;
    const InlineModule module("watcher", [&](orrery::Setup& setup) {
        setup.system("listen", Phase::logic, [&](Changes<Score> changes) {
            changes.each([&](std::uint32_t, const Change& change) {
                heard.push_back((change.attached ? "+" : "-") + to_string(change.entity));
            });
        });
    });
    Engine engine(module.in(options_for("entity = [{ name = 'a', score = {} }]")));
    set(engine, "a/score.points=2");
    step(engine, 2);
    engine.submit(DespawnEntity{"a"});
    step(engine, 2);
    EXPECT_THAT(heard, ElementsAre("+0v1", "-0v1"));
}

TEST(Structure, ChangesFromAParallelLoopLandInTheOrderOfOneThread) {
    const InlineModule module("race", [](orrery::Setup& setup) {
        setup.system("fill", Phase::startup, [](Entities entities, Write<Score> scores) {
            scores.attach(entities.spawn(50000));
        });
        setup.system(
            "race", Phase::logic,
            [](World world, Query<Entity, const Score> all, Write<Ping> pings, Write<Wide> wides) {
                const Entity prize = world.entity_at(0);
                all.parallel_each([&](Entity entity, const Score&) {
                    pings.emit({entity.slot});
                    wides.attach(prize, {{entity.slot}});
                });
            });
    });
    EngineOptions options = module.in(state_only());
    options.threads = 8;
    Engine engine(options);
    engine.step();

    std::uint32_t misplaced = 0;
    Read<Ping>(engine.world()).each([&](std::uint32_t row, const Ping& ping) {
        misplaced += ping.number != row ? 1 : 0;
    });
    EXPECT_EQ(Read<Ping>(engine.world()).size(), 50000);
    EXPECT_EQ(misplaced, 0);
    EXPECT_EQ(number_at(engine, "0v1/wide.words[0]"), 49999);
}

} // namespace
} // namespace orrery::test
