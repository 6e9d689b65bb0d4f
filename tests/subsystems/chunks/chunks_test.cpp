#include "country.hpp"

#include <orrery/heightfield.hpp>
#include <orrery/physics.hpp>

#include <atomic>
#include <chrono>
#include <thread>

namespace orrery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using Squares = std::set<std::pair<int, int>>;

Squares grounds_of(const Country& country) {
    Squares squares;
    for (const Entity entity : country.all<Collider>()) {
        if (country.find<Collider>(entity)->shape == Shape::heightfield) {
            const DVec3 centre = country.find<Transform>(entity)->position;
            EXPECT_TRUE(
                squares.emplace(std::floor(centre.x / 16), std::floor(centre.z / 16)).second);
        }
    }
    return squares;
}

Hit ground_at(const Country& country, double x, double z) {
    const Physics physics(*country.engine.find<orr_physics>());
    Hit ground;
    edit(country.engine, [&] {
        physics.refresh();
        for (const Hit& hit : physics.cast_through({{x, 100, z}, -up})) {
            if (country.find<Collider>(hit.collider)->shape == Shape::heightfield) {
                ground = hit;
            }
        }
    });
    return ground;
}

TEST(Chunks, AppearWithinReachAndGoBeyondTheMargin) {
    Country country(bare_hills);
    EXPECT_EQ(
        grounds_of(country),
        (Squares{{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 0}, {0, 1}, {1, -1}, {1, 0}, {1, 1}}));
    country.go(15.9);
    EXPECT_TRUE(grounds_of(country).contains({-1, 0}));
    country.go(16.1);
    EXPECT_FALSE(grounds_of(country).contains({-1, 0}));
    country.go(12.1);
    EXPECT_FALSE(grounds_of(country).contains({-1, 0}));
    country.go(11.9);
    EXPECT_TRUE(grounds_of(country).contains({-1, 0}));
}

TEST(Chunks, StayUntilEveryObserverHasLeft) {
    Country country(bare_hills + "[[entity]]\nname = 'other'\ntransform.position = [8, 0, 8]\n"
                                 "observer = { reach = 1, margin = 0 }");
    country.go(-1000);
    EXPECT_EQ(grounds_of(country).size(), 10);
    EXPECT_TRUE(grounds_of(country).contains({0, 0}));
    country.engine.submit(DespawnEntity{"other"});
    country.engine.submit(DespawnEntity{"eye"});
    country.engine.step();
    EXPECT_EQ(country.engine.entity_count(), 0);
}

TEST(Chunks, AreTheSameWhateverTheRouteAndCostNothingOnceLeft) {
    Country direct(wooded_hills);
    direct.go(20008, -3000);
    Country winding(wooded_hills);
    for (int turn = 1; turn <= 30; ++turn) {
        winding.go(20008 + 3 * turn * std::cos(turn), -3000 + 3 * turn * std::sin(turn));
    }
    for (int x = 20100; x >= 20008; x -= 4) {
        winding.go(x, -3000);
    }
    for (Country* country : {&direct, &winding}) {
        set(country->engine, "eye/observer.margin=0");
        country->engine.step();
    }
    EXPECT_EQ(direct.contents().size(), 9 * (1 + 3 * 2));
    EXPECT_EQ(winding.contents(), direct.contents());
    EXPECT_EQ(winding.rows("chunk_change"), 0);
    EXPECT_EQ(winding.rows("chunk"), 9);

    Country reseeded("seed = 6\n" + wooded_hills.substr(wooded_hills.find('[')));
    reseeded.go(20008, -3000);
    EXPECT_NE(reseeded.contents(), direct.contents());
}

TEST(Chunks, MeetAtTheirSeamsNearAndFar) {
    Country country(bare_hills);
    for (const double corner : {0.0, -20000.0, 800000.0}) {
        country.go(corner, corner);
        std::set<double> heights;
        for (int step = -20; step < 20; ++step) {
            const double along = corner + 0.1 + 0.5 * step;
            const std::array pairs{std::pair(ground_at(country, corner - 1e-4, along),
                                             ground_at(country, corner + 1e-4, along)),
                                   std::pair(ground_at(country, along, corner - 1e-4),
                                             ground_at(country, along, corner + 1e-4))};
            for (const auto& [before, after] : pairs) {
                ASSERT_TRUE(before && after);
                EXPECT_NE(before.collider, after.collider);
                EXPECT_NEAR(before.point.y, after.point.y, 3e-4);
                heights.insert(before.point.y);
            }
        }
        EXPECT_GT(*heights.rbegin() - *heights.begin(), 0.2);
    }
}

TEST(Scatter, PutsPropsOnTheGroundThatItsRuleTakes) {
    const Country country(bare_hills + R"(
        [[entity]]
        scatter = { file = "tree.toml", count = 60, min_height = 0.1, steepest_slope = 0.12, room = 1 }
    )");
    std::vector<DVec3> trees;
    for (const Entity entity : country.all<Collider>()) {
        if (country.find<Collider>(entity)->shape == Shape::capsule) {
            const DVec3 foot = country.find<Transform>(entity)->position;
            const Hit ground = ground_at(country, foot.x, foot.z);
            EXPECT_NEAR(foot.y, ground.point.y, 1e-4);
            EXPECT_GE(foot.y, 0.1);
            EXPECT_LT(std::acos(ground.normal.y), 0.121);
            for (const DVec3 other : trees) {
                EXPECT_TRUE(length(other - foot) >= 2 ||
                            ground_at(country, other.x, other.z).collider != ground.collider);
            }
            trees.push_back(foot);
        }
    }
    EXPECT_GT(trees.size(), 10);
}

TEST(Scatter, TakesAFractionAsAChanceAndFindsTheLowestGround) {
    Country country(bare_hills +
                    "[[entity]]\nscatter = { file = 'pond.toml', count = 0.25, site = 'lowest' }");
    set(country.engine, "eye/observer.reach=200");
    country.engine.step();
    const std::vector ponds = country.all<Fold>();
    EXPECT_NEAR(static_cast<double>(ponds.size()) / country.rows("chunk"), 0.25, 0.06);

    const DVec3 pond = country.find<Transform>(ponds.front())->position;
    for (int corner = 0; corner < 64; ++corner) {
        const int row = corner / 8;
        EXPECT_GE(ground_at(country, std::floor(pond.x / 16) * 16 + 2 * (corner % 8) + 1e-4,
                            std::floor(pond.z / 16) * 16 + 2 * row + 1e-4)
                      .point.y,
                  pond.y - 1e-3);
    }
}

TEST(Chunks, CanBeSceneFiles) {
    Country country(wooded_hills + "[[entity]]\nchunk_scene = { file = 'yard.toml', x = 1 }");
    EXPECT_EQ(to_json(country.engine.get("post/transform.position")), "[27.0,1.0,8.0]");
    EXPECT_FALSE(grounds_of(country).contains({1, 0}));

    // The sign reaches into a chunk that is not there, and stays with its own.
    country.go(12, 17);
    EXPECT_TRUE(country.engine.world().find("sign"));
    country.go(500);
    EXPECT_FALSE(country.engine.world().find("sign"));
    EXPECT_EQ(country.rows("chunk_change"), 0);
}

TEST(Chunks, NameTheCauseOfBadSettings) {
    const auto error_in = [](const std::string& assignment) {
        Country country(wooded_hills);
        set(country.engine, assignment);
        return error_of([&] { country.go(500); });
    };
    EXPECT_THAT(error_in("eye/observer.reach=5000"),
                AllOf(HasSubstr("\"eye\""), HasSubstr("streaming.chunk_size")));
    EXPECT_THAT(error_in("streaming.chunk_size=8"), HasSubstr("cannot change"));
    EXPECT_THAT(error_in("streaming.ground='recipe:noise_heights?x={y}'"),
                AllOf(HasSubstr("the chunk (30, -1)"), HasSubstr("{y}")));
}

std::atomic<int> delay_ms = 0;
std::atomic<int> loads_in_ticks = 0;
std::atomic<int> loads_ahead = 0;
const std::thread::id simulation_thread = std::this_thread::get_id();

const orr_heightfield* slow_plain(const Load& load) {
    std::this_thread::sleep_for(std::chrono::milliseconds(delay_ms));
    ++(std::this_thread::get_id() == simulation_thread ? loads_in_ticks : loads_ahead);
    return load.keep(std::array{
        orr_heightfield{sizeof(orr_heightfield), 2, 2, 0, load.allocate<float>(4).data()}});
}

/// A plugin's generator makes the ground, on which a ball rolls along with the observer.
struct Voyage {
    InlineModule generator{
        "generator", [](Setup& setup) { setup.resources().add_loader<slow_plain>("slow_plain"); }};
    Country country{R"(
        settings.streaming = { chunk_size = 16, ground = "recipe:slow_plain?x={x}&z={z}" }
        [[entity]]
        name = "eye"
        transform.position = [8, 0.5, 8]
        velocity = { linear = [40, 0, 0], angular = [0, 0, -80] }
        body = {}
        collider = {}
        observer = { reach = 12, look_ahead = 1 }
    )",
                    {&generator.descriptor()}};
};

TEST(Chunks, GiveTheSameHashesHoweverSlowTheLoaderIs) {
    const auto hashes_with = [](int delay) {
        delay_ms = delay;
        Voyage voyage;
        Engine& engine = voyage.country.engine;
        std::vector<std::uint64_t> hashes;
        for (int tick = 0; tick < 360; ++tick) {
            engine.step();
            hashes.push_back(engine.hash());
        }
        EXPECT_GT(number_at(engine, "eye/transform.position.x"), 100);
        return hashes;
    };
    EXPECT_EQ(hashes_with(15), hashes_with(0));
}

TEST(Chunks, ArePreparedOffTheTickInTheDirectionOfTravel) {
    delay_ms = 0;
    Voyage voyage;
    Engine& engine = voyage.country.engine;
    const auto is_ready = [&](int x) {
        return engine.kernel().resources.is_ready(
            "recipe:slow_plain?x=" + std::to_string(x) + "&z=0", ORR_HEIGHTFIELD_ID);
    };
    loads_in_ticks = loads_ahead = 0;
    step(engine, 8);

    // It is at x = 10.7, and in a second it will reach the columns 2 and 3.
    for (int wait = 0; wait < 6000 && loads_ahead < 6; ++wait) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    step(engine, 40);
    EXPECT_TRUE(grounds_of(voyage.country).contains({2, 0}));
    EXPECT_GE(loads_ahead, 6);
    EXPECT_EQ(loads_in_ticks, 0);
    EXPECT_FALSE(is_ready(-2));
}

const std::string lone_pond = R"(
    [[entity]]
    name = "eye"
    transform.position = [100, 0, 8]
    observer = {}
    [[entity]]
    name = "pond"
    transform.position = [0, 0, 8]
)";

std::vector<DVec3> fish_of(const Country& country) {
    std::vector<DVec3> fish;
    for (const Entity part : country.all<FoldPart>()) {
        if (country.find<FoldPart>(part)->counts) {
            fish.push_back(country.find<Transform>(part)->position);
        }
    }
    return fish;
}

TEST(Folds, OpenFromTheirSeedCloseByAndKeepTheCountOfWhatIsLeft) {
    Country country(lone_pond + "fold = { file = 'fish.toml', count = 7, distance = 10, "
                                "margin = 2, spread = [2, 0, 1] }");
    country.go(10.1);
    EXPECT_EQ(country.engine.entity_count(), 2);
    country.go(9.9);
    const std::vector first = fish_of(country);
    ASSERT_EQ(first.size(), 7);
    EXPECT_NE(first[0], first[1]);
    for (const DVec3 fish : first) {
        EXPECT_TRUE(std::abs(fish.x) <= 2 && fish.y == 0 && std::abs(fish.z - 8) <= 1);
    }
    country.go(11.9);
    EXPECT_EQ(country.engine.entity_count(), 2 + 7 * 2);
    country.go(12.1);
    EXPECT_EQ(country.engine.entity_count(), 2);
    country.go(0);
    EXPECT_EQ(fish_of(country), first);

    country.engine.submit(DespawnEntity{to_string(country.all<FoldPart>().front())});
    country.go(100);
    EXPECT_EQ(number_at(country.engine, "pond/fold.count"), 6);
    country.go(0);
    EXPECT_EQ(fish_of(country).size(), 6);
    country.engine.submit(DespawnEntity{"pond"});
    country.engine.step();
    EXPECT_EQ(country.engine.entity_count(), 1);
}

TEST(Folds, LetAGameMakeItsOwnParts) {
    InlineModule game("game", [](orrery::Setup& setup) {
        setup.system(
            "muster", Phase::logic,
            [](Read<FoldEvent> events, Read<Fold> folds, Write<FoldPart> parts, Entities entities) {
                events.each([&](std::uint32_t, const FoldEvent& event) {
                    if (event.unfolded) {
                        parts.attach(entities.spawn(folds.find(event.whole)->count), {event.whole});
                    }
                });
            });
    });
    Country country(lone_pond + "fold = { count = 40 }\n[[entity]]\nobserver = {}\nname = 'near'\n"
                                "[settings.streaming]",
                    {&game.descriptor()});
    step(country.engine, 3);
    EXPECT_EQ(country.all<FoldPart>().size(), 40);
    country.engine.submit(DespawnEntity{"near"});
    country.engine.step();
    EXPECT_EQ(country.engine.entity_count(), 2);
    country.go(0);
    step(country.engine, 2);
    EXPECT_EQ(country.all<FoldPart>().size(), 40);
    EXPECT_EQ(number_at(country.engine, "pond/fold.count"), 40);
}

TEST(Chunks, BuildATileLevelAsTheyArriveAndKeepOnlyWhatIsChangedInIt) {
    Country country(bare_hills + "[[entity]]\nchunk_scene.file = 'crypt.toml'");
    const std::uint32_t boxes = country.rows("tile_box");
    const std::multiset<std::string> built = country.contents();
    ASSERT_GT(boxes, 4);
    country.go(500);
    EXPECT_EQ(country.rows("chunk_change") + country.rows("tile_box"), 0);
    country.go(8);
    EXPECT_EQ(country.contents(), built);

    country.engine.submit(DespawnEntity{to_string(country.at_home(Shape::box).front())});
    country.go(500);
    EXPECT_EQ(country.rows("chunk_change"), 1);
    country.go(8);
    EXPECT_EQ(country.rows("tile_box"), boxes - 1);

    set(country.engine, "crypt/tile_level.variant=1");
    country.engine.step();
    country.leave_and_return();
    country.engine.step();
    EXPECT_EQ(number_at(country.engine, "crypt/tile_level_state.builds"), 2);
    EXPECT_EQ(country.rows("tile_box"), number_at(country.engine, "crypt/tile_level_state.boxes"));
}

TEST(Folds, InAChunkCostNothingUntilAPartIsTaken) {
    Country country(bare_hills + "[[entity]]\nchunk_scene = { file = 'pond.toml', ground = true }");
    ASSERT_EQ(fish_of(country).size(), 7);
    country.go(500);
    EXPECT_EQ(country.rows("chunk_change"), 0);
    country.go(8);
    country.engine.submit(DespawnEntity{to_string(country.all<FoldPart>().front())});
    country.go(500);
    EXPECT_EQ(country.rows("chunk_change"), 1);
    EXPECT_EQ(country.rows("fold_part"), 0);
    country.go(8);
    EXPECT_EQ(fish_of(country).size(), 6);
}

} // namespace
} // namespace orrery::test
