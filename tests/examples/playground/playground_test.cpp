#include "engine/module_search.hpp"
#include "support/files.hpp"
#include "support/test_engine.hpp"

#include <orrery/heightfield.hpp>
#include <orrery/model.hpp>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

namespace orrery::test {
namespace {

using testing::HasSubstr;

constexpr double gravity = 9.81;

EngineOptions playground(const std::string& scene) {
    return options_for("plugins = ['playground']\n" + scene);
}

const std::string belt = R"(
    [[entity]]
    name = "belt"
    transform = { position = [0, -0.5, 0] }
    collider = { shape = "box", half_extents = [20, 0.5, 20] }
    playground_belt = { speed = 2 }
    [[entity]]
    name = "box"
    transform = { position = [0, 0.25, 0] }
    body = {}
    collider = { shape = "box", half_extents = [0.5, 0.25, 0.5] })";

TEST(Belt, SpeedsABoxUpByFrictionAndThenCarriesItAtItsOwnSpeed) {
    Engine engine(playground(belt));
    step(engine, 24);
    EXPECT_NEAR(number_at(engine, "box/velocity.linear.x"), 0.5 * gravity * 0.2, 0.05);

    step(engine, 96);
    const double start = number_at(engine, "box/transform.position.x");
    step(engine, 240);
    EXPECT_NEAR(number_at(engine, "box/transform.position.x") - start, 2 * 2, 0.01);
    EXPECT_NEAR(number_at(engine, "box/transform.position.z"), 0, 0.01);
}

TEST(Belt, RunsAlongItsOwnXAxis) {
    Engine engine(playground(belt));
    set(engine, "belt/transform.rotation=[0, 0.70710678, 0, 0.70710678]");
    step(engine, 120);

    EXPECT_NEAR(number_at(engine, "box/velocity.linear.z"), -2, 0.01);
    EXPECT_NEAR(number_at(engine, "box/velocity.linear.x"), 0, 0.01);
}

/// The platform reaches from 1.9 to 2.1 m up.
std::string ball_below_platform(double speed) {
    return R"(
        [[entity]]
        transform = { position = [0, 2, 0] }
        collider = { shape = "box", half_extents = [2, 0.1, 2] }
        playground_one_way = {}
        [[entity]]
        name = "ball"
        body = {}
        collider = { radius = 0.25 }
        transform = {}
        velocity.linear.y = )" +
           std::to_string(speed);
}

/// Steps, and returns the ball's greatest height.
double peak_within(Engine& engine, int ticks) {
    double peak = 0;
    for (int tick = 0; tick < ticks; ++tick) {
        engine.step();
        peak = std::max(peak, number_at(engine, "ball/transform.position.y"));
    }
    return peak;
}

TEST(OneWayPlatform, LetsABallUpAtAnySpeedAndCatchesItOnTheWayDown) {
    for (const double speed : {8.0, 40.0}) {
        Engine engine(playground(ball_below_platform(speed)));
        const double free_flight = speed * speed / (2 * gravity);

        EXPECT_NEAR(peak_within(engine, 1200), free_flight, free_flight / 100);
        EXPECT_NEAR(number_at(engine, "ball/transform.position.y"), 2.1 + 0.25, 0.01) << speed;
    }
}

TEST(OneWayPlatform, DropsABallThatGetsOnlyPartOfTheWayThrough) {
    Engine engine(playground(ball_below_platform(std::sqrt(2 * gravity * 2.25))));

    EXPECT_NEAR(peak_within(engine, 180), 2.25, 0.02);
    EXPECT_LT(number_at(engine, "ball/transform.position.y"), 0);
}

/// The surface is at a height of zero.
std::string in_water(const std::string& collider) {
    return R"(
        [[entity]]
        name = "water"
        transform = { position = [0, -5, 0] }
        collider = { shape = "box", half_extents = [10, 5, 10], sensor = true }
        playground_water = {}
        [[entity]]
        name = "body"
        transform = { position = [0, 1, 0] }
        body = {}
        collider = { )" +
           collider + " }";
}

const std::string slab = "shape = 'box', half_extents = [1, 0.25, 1], density = ";

TEST(Water, FloatsABoxAtTheDraughtThatArchimedesGives) {
    for (const double density : {200, 500, 830}) {
        Engine engine(playground(in_water(slab + std::to_string(density))));
        step(engine, 1200);

        const double draught = 0.25 - number_at(engine, "body/transform.position.y");
        EXPECT_NEAR(draught, 0.5 * density / 1000, 0.005) << density;
    }
}

TEST(Water, FloatsABallWithTheCapThatWeighsAsMuchAsItUnderWater) {
    // A cap as deep as half the radius is 5/32 of the ball.
    Engine engine(playground(in_water("radius = 0.5, density = 156.25")));
    step(engine, 1200);

    EXPECT_NEAR(number_at(engine, "body/transform.position.y"), 0.25, 0.005);
}

TEST(Water, RightsATiltedRaft) {
    Engine engine(playground(in_water(slab + "400")));
    set(engine, "body/transform.rotation=[0, 0, 0.258819, 0.965926]");
    step(engine, 1200);

    EXPECT_NEAR(number_at(engine, "body/transform.rotation.z"), 0, 0.01);
}

TEST(Water, SinksAHeavyBoxAtTheSpeedWhereDragBearsTheRestOfItsWeight) {
    Engine engine(playground(in_water(slab + "1300")));
    step(engine, 480);

    EXPECT_NEAR(number_at(engine, "body/velocity.linear.y"), -0.3 * gravity / 3, 0.01);
}

TEST(Spout, MakesItsCountAtItsPeriodAndADrainTakesThemAll) {
    Engine engine(playground(R"(
        [[entity]]
        transform = { position = [0, 5, 0] }
        playground_spout = { collider.radius = 0.05, wait = 4, period = 20, count = 3 }
        [[entity]]
        name = "drain"
        collider = { shape = "box", sensor = true }
        playground_drain = {})"));
    std::vector<std::uint64_t> births;
    while (engine.tick() < 240) {
        const auto before = engine.entity_count();
        engine.step();
        births.insert(births.end(), engine.entity_count() > before ? 1 : 0, engine.tick());
    }

    EXPECT_THAT(births, testing::ElementsAre(5, 25, 45));
    EXPECT_EQ(number_at(engine, "drain/playground_drain.count"), 3);
    EXPECT_EQ(engine.entity_count(), 2);
}

/// `orrery verify` and the gate across builds prove only what a scene does while they run it.
TEST(PlaygroundScenes, SleepWakeSpawnAndDespawnWithinFourSeconds) {
    for (const auto& [scene, sleeper] :
         {std::pair{"shapes", "crate"}, {"hooks", "parcel"}, {"stack2d", "post_1a"}}) {
        Engine engine(options_for(read_file(find_scene(scene))));
        const std::uint32_t slot = engine.world().find(sleeper).slot;
        const std::string asleep = "physics_object[" + std::to_string(slot) + "].asleep";

        bool slept = false;
        bool woke = false;
        bool grew = false;
        bool shrank = false;
        while (engine.tick() < 480) {
            const auto before = engine.entity_count();
            engine.step();
            grew |= engine.entity_count() > before;
            shrank |= engine.entity_count() < before;
            const bool sleeps = identical(engine.get(asleep), true);
            woke |= slept && !sleeps;
            slept |= sleeps;
        }
        EXPECT_THAT((std::array{slept, woke, grew, shrank}), testing::Each(true)) << scene;
    }
}

class Recipes : public testing::Test {
protected:
    template <class T> Resource<T> acquire(const std::string& name) const {
        return resources_.value().acquire<T>(name);
    }

private:
    std::optional<Resources> resources_;
    InlineModule game_{"game", [this](orrery::Setup& setup) { resources_ = setup.resources(); }};
    Engine engine_{game_.in(playground(""))};
};

TEST_F(Recipes, GiveEachSeedItsOwnHillsBetweenZeroAndOne) {
    const auto heights = [&](int seed) {
        const auto field = acquire<orr_heightfield>("recipe:hills?seed=" + std::to_string(seed));
        const std::span all(field->heights, std::size_t{field->columns} * field->rows);
        return std::vector(all.begin(), all.end());
    };

    EXPECT_NE(heights(1), heights(2));
    for (int seed = 0; seed < 20; ++seed) {
        const auto [lowest, highest] = std::ranges::minmax(heights(seed));
        EXPECT_GE(lowest, 0);
        EXPECT_LE(highest, 1);
    }
}

TEST_F(Recipes, RefuseAParameterThatTheyDoNotHave) {
    for (const char* name :
         {"recipe:rock?size=2", "recipe:rock?seed=1&size=2", "recipe:bowl?a=1"}) {
        EXPECT_THAT(error_of([&] { static_cast<void>(acquire<orr_model>(name)); }),
                    HasSubstr("parameter"));
    }
}

// A manifold that leaves out the point that lands next keeps one rock in six rocking for ever.
TEST(Rocks, ThatAreDroppedOnHillsAllFallAsleep) {
    constexpr int count = 36;
    std::string scene = R"(
        [[entity]]
        collider = { shape = "heightfield", file = "recipe:hills?seed=3", half_extents = [30, 3, 30], friction = 0.8 })";
    for (int i = 0; i < count; ++i) {
        scene += fmt::format(R"(
            [[entity]]
            name = "rock{0}"
            transform = {{ position = [{1}, 5, {2}], euler_degrees = [{3}, 0, 0] }}
            body = {{}}
            collider = {{ shape = "hull", file = "recipe:rock?seed={0}" }})",
                             i, i % 6 * 4 - 18, i / 6 * 4 - 18, i * 37);
    }
    Engine engine(playground(scene));
    step(engine, 2400);
    for (int i = 0; i < count; ++i) {
        EXPECT_EQ(number_at(engine, fmt::format("rock{}/velocity.angular.x", i)), 0) << i;
    }
}

} // namespace
} // namespace orrery::test
