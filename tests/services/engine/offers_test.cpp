// The interfaces that the engine itself offers: options, tables on a device, and scene files.
#include "support/files.hpp"
#include "support/test_engine.hpp"

#include "session/session.hpp"
#include "timeline/history.hpp"

#include <orrery/device_tables.hpp>
#include <orrery/options.hpp>
#include <orrery/scene.hpp>

#include <gmock/gmock.h>

namespace orrery::test {
namespace {

using testing::HasSubstr;

struct Tally {
    std::uint32_t count = 0;
    std::uint32_t step = 1;
};
ORRERY_REFLECT(Tally, "tally", ORR_TABLE_SINGLETON, 0, count, step);

/// Counts ticks in its table, or with `tally.place = "device"`, in a variable that stands for one.
class Counter {
public:
    Counter() {
        using Needs = Interfaces<orr_state, orr_options, orr_device_tables>;
        module.descriptor().needs = {Needs::ids.data(), Needs::ids.size()};
    }

    /// `options` with this module, for an engine that starts afresh.
    EngineOptions in(EngineOptions options) {
        device_.reset();
        return module.in(std::move(options));
    }

    int write_backs = 0;
    std::uint64_t fails_at = 0;
    InlineModule module{"counter", [this](Setup& setup) { start(setup); }};

private:
    void start(Setup& setup) {
        const Write<Tally> table(setup.world());
        const auto option = std::make_shared<Option>(setup, "tally.place", "table, device, moon",
                                                     [this](std::uint32_t choice) {
                                                         if (choice == 2) {
                                                             throw Error("the moon is too far");
                                                         }
                                                         on_device_ = choice == 1;
                                                     });
        const auto held = std::make_shared<DeviceTable>(
            setup, "counter", table.table(),
            DeviceTable::Calls{[this, table] {
                                   table.edit().count =
                                       std::exchange(device_, std::nullopt).value();
                                   ++write_backs;
                               },
                               [this] { device_.reset(); }});
        setup.system("count", Phase::logic,
                     [this, option, held](const Tick& tick, Write<Tally> tally) {
                         device_ = device_.value_or(tally.get().count) + tally.get().step;
                         if (!on_device_) {
                             tally.edit().count = std::exchange(device_, std::nullopt).value();
                         }
                         held->set_ahead(on_device_);
                         if (tick.number == fails_at) {
                             throw Error("it fails as planned");
                         }
                     });
    }

    bool on_device_ = false;
    std::optional<std::uint32_t> device_;
};

const std::string on_device = "settings.tally = { place = 'device', step = 2 }";

TEST(Options, AreSetByPathAndAreNoPartOfTheWorldOrTheJournal) {
    Counter counter;
    Engine engine(counter.in(options_for(on_device)));
    EXPECT_EQ(to_text(engine.get("tally.place")), "\"device\"");
    const std::uint64_t hash = engine.hash();
    set(engine, "tally.place=table");
    EXPECT_EQ(to_text(engine.get("tally.place")), "\"table\"");
    EXPECT_EQ(engine.hash(), hash);
    EXPECT_EQ(engine.journal().size(), 0);
}

TEST(Options, AreListedWithTheirChoicesWhileTheirModuleRuns) {
    Counter counter;
    const Engine engine(counter.in(options_for(on_device)));
    const std::map<std::string, std::vector<std::string>> offered{
        {"tally.place", {"table", "device", "moon"}}};
    EXPECT_EQ(engine.options().all(), offered);
    EXPECT_TRUE(Engine(options_for("")).options().all().empty());
}

TEST(Options, ThatAreRefusedOrSetBesideAMistakeStayAsTheyWere) {
    Counter counter;
    EXPECT_THAT(error_of([&] {
                    const Engine engine(counter.in(options_for("\nsettings.tally.place = 'moon'")));
                }),
                HasSubstr("test.toml:2: the moon is too far"));
    Engine engine(counter.in(options_for("")));
    EXPECT_THAT(error_of([&] { set(engine, "tally.place=3"); }),
                HasSubstr("one of table, device, moon, not 3"));
    EXPECT_THAT(
        error_of([&] { engine.submit(SetValues{{{"tally.place", "device"}, {"tally.stop", 1}}}); }),
        HasSubstr("stop"));
    EXPECT_EQ(to_text(engine.get("tally.place")), "\"table\"");
}

TEST(DeviceTables, AreWrittenBackOnlyWhenSomeoneAsks) {
    Counter plain;
    Engine twin(plain.in(options_for("settings.tally.step = 2")));
    Counter counter;
    Engine engine(counter.in(options_for("actions.jump = []\n" + on_device)));
    step(twin, 10);
    step(engine, 10);
    EXPECT_EQ(engine.entity_count(), 0);
    EXPECT_EQ(counter.write_backs, 0);
    EXPECT_EQ(engine.hash(), twin.hash());
    EXPECT_EQ(number_at(engine, "tally.count"), 20);
    EXPECT_EQ(counter.write_backs, 1);

    engine.step();
    engine.submit(SetAction{"jump", 0, 1});
    EXPECT_EQ(counter.write_backs, 1);
    set(engine, "tally.step=3");
    const Engine::Snapshot snapshot = engine.snapshot();
    step(engine, 5);
    engine.restore(snapshot);
    engine.step();
    EXPECT_EQ(number_at(engine, "tally.count"), 25);
}

TEST(DeviceTables, AreWrittenBackForASystemOfAnotherModule) {
    Counter counter;
    std::uint32_t seen = 0;
    const InlineModule reader("reader", [&](orrery::Setup& setup) {
        setup.system("read", Phase::react, [&](const Tally& tally) { seen = tally.count; });
    });
    Engine engine(reader.in(counter.in(options_for(on_device))));
    step(engine, 4);
    EXPECT_EQ(seen, 8);
}

TEST(DeviceTables, CostASessionNoSnapshotEachTickAndAFaultIsStillUndone) {
    Counter counter;
    counter.fails_at = 80;
    EngineOptions options = counter.in(options_for(on_device));
    options.log = [](auto... /*line*/) {};
    Engine engine(std::move(options));
    Session session(engine, {.survives_faults = true, .history_budget = History::default_budget});
    while (!session.fault()) {
        session.step();
    }
    EXPECT_EQ(counter.write_backs, 1);
    EXPECT_EQ(engine.tick(), 79);
    EXPECT_EQ(number_at(engine, "tally.count"), 158);
}

struct Site {
    ResourceName file;
};
ORRERY_REFLECT(Site, "site", ORR_TABLE_COMPONENT, 0, file);

/// Builds the scene file of each `site` at its place, on the first tick.
class SceneInstancing : public testing::Test {
protected:
    SceneInstancing() {
        using Needs = Interfaces<orr_state, orr_scene>;
        builder.descriptor().needs = {Needs::ids.data(), Needs::ids.size()};
    }

    EngineOptions with_hut(const std::string& hut) const {
        folder.write("parts/hut.toml", hut);
        return builder.in({.scene = parse_scene(R"(
            [[entity]]
            name = "well"
            transform.position = [10, 0, 0]
            site.file = "parts/hut.toml"
            [[entity]]
            transform = { position = [20, 0, 0], euler_degrees = [0, 90, 0] }
            site.file = "parts/hut.toml")",
                                                "main.toml", folder.path())});
    }

    TemporaryFolder folder;
    InlineModule builder{"builder", [](orrery::Setup& setup) {
                             const SceneFiles files(setup);
                             setup.system("build", Phase::logic,
                                          [files](const Tick& tick, World world, const Site& site,
                                                  const Transform& place) {
                                              if (tick.number == 1) {
                                                  files.instantiate(world.text(site.file.name),
                                                                    place);
                                              }
                                          },
                                          {.access = Access::of(files)});
                         }};
};

TEST_F(SceneInstancing, PlacesEachCopyAndKeepsItsReferencesApart) {
    folder.write("parts/bell.wav", "");
    Engine engine(with_hut(R"(
        [[entity]]
        name = "wall"
        transform.position = [0, 0, -1]
        spin.radians_per_second = 0
        sound.file = "bell.wav"
        [[entity]]
        parent = "wall"
        transform.position = [0, 2, 0]
        [[entity]]
        parent = "well")"));
    engine.step();
    EXPECT_EQ(to_text(engine.get("2v1/transform.position")), "[10, 0, -1]");
    EXPECT_NEAR(number_at(engine, "5v1/transform.position.x"), 19, 1e-6);
    EXPECT_EQ(number_at(engine, "6v1/transform.position.x"), 0);
    EXPECT_EQ(to_text(engine.get("3v1/parent.entity")), "\"2v1\"");
    EXPECT_EQ(to_text(engine.get("6v1/parent.entity")), "\"5v1\"");
    EXPECT_EQ(to_text(engine.get("7v1/parent.entity")), "\"0v1\"");
    EXPECT_EQ(to_text(engine.get("5v1/sound.file")), "\"parts/bell.wav\"");
    EXPECT_FALSE(engine.world().find("wall"));
    EXPECT_NE(engine.modules().find("spinner"), nullptr);
    EXPECT_NE(engine.modules().find("sound_file"), nullptr);
}

TEST_F(SceneInstancing, PlacesTheChildrenOfARootThatHasNoTransform) {
    Engine engine(
        with_hut("[[entity]]\nname = 'group'\n[[entity]]\nparent = 'group'\ntransform = {}"));
    engine.step();
    EXPECT_EQ(engine.world().world_transform(engine.world().entity_at(3)).position.x, 10);
}

TEST_F(SceneInstancing, GivesTheFileAndLineOfAMistake) {
    EXPECT_THAT(error_of([&] { const Engine engine(with_hut("[[entity]]\nbody = {")); }),
                HasSubstr("hut.toml:2: "));
    Engine engine(with_hut("[[entity]]\ncollider.raduis = 1"));
    EXPECT_THAT(error_of([&] { engine.step(); }),
                HasSubstr("parts/hut.toml:2: entity number 1: collider has no field \"raduis\""));
}

} // namespace
} // namespace orrery::test
