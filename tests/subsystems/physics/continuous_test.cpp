// Fast bodies and thin things.
#include "draws.hpp"
#include "lab.hpp"

#include <gtest/gtest.h>

namespace orrery::physics {
namespace {

/// Five centimetres across.
Thing pellet(DVec3 position, Vec3 velocity = {}, float restitution = 0) {
    Thing thing = with_material(ball(position, velocity), 0.5F, restitution);
    thing.collider->radius = 0.025F;
    return thing;
}

/// One centimetre thick.
Thing wall(double x) {
    return slab({x, 0, 0}, {0.005F, 500, 500});
}

class AtEachRate : public testing::TestWithParam<std::uint32_t> {
protected:
    Lab lab{{.settings = {.gravity = {}}, .tick_rate = GetParam()}};
};
INSTANTIATE_TEST_SUITE_P(Continuous, AtEachRate, testing::Values(30U, 60U, 120U, 240U));

TEST_P(AtEachRate, ABallAtAKilometreASecondStopsAtAThinWall) {
    lab.add(wall(50));
    const Entity shot = lab.add(pellet({}, {1000, 0, 0}));
    lab.run(GetParam() / 4);
    EXPECT_NEAR(lab.position(shot).x, 49.97, 0.02);
}

TEST_P(AtEachRate, BallsAtAKilometreASecondNeverLeaveABoxOfThinWalls) {
    for (const double side : {-2.0, 2.0}) {
        lab.add(slab({side, 0, 0}, {0.005F, 2, 2}));
        lab.add(slab({0, side, 0}, {2, 0.005F, 2}));
        lab.add(slab({0, 0, side}, {2, 2, 0.005F}));
    }
    Draws draws(GetParam());
    std::vector<Entity> shots;
    shots.reserve(40);
    for (int i = 0; i < 40; ++i) {
        shots.push_back(lab.add(
            pellet(widen(draws.vector(-1.9F, 1.9F)), normalize(draws.vector(-1, 1)) * 1000, 1)));
    }
    for (int tick = 0; tick < 300; ++tick) {
        lab.step();
        for (const Entity shot : shots) {
            const DVec3 place = lab.position(shot);
            ASSERT_LT(std::max({std::abs(place.x), std::abs(place.y), std::abs(place.z)}), 2)
                << to_string(shot) << " at tick " << tick;
        }
    }
}

/// A heavy ball knocks a resting pellet towards x = 1, and stops short of it. Returns where the
/// pellet ends.
double struck_pellet(Lab& lab, bool bullet) {
    Thing target = pellet({}, {}, 1);
    target.body->bullet = bullet;
    const Entity struck = lab.add(target);
    Thing hammer = pellet({-0.06, 0, 0}, {1000, 0, 0});
    hammer.collider->density = 1e5F;
    const Entity striker = lab.add(hammer);
    lab.step();
    lab.despawn(striker);
    lab.run(10);
    return lab.position(struck).x;
}

TEST_P(AtEachRate, ABallThatIsStruckWithinATickDoesNotPassAStaticWall) {
    lab.add(wall(1));
    EXPECT_LT(struck_pellet(lab, false), 1);
}

TEST_P(AtEachRate, ABulletThatIsStruckWithinATickDoesNotPassADynamicWall) {
    Thing shield = wall(1);
    shield.body = Body{};
    const Entity plate = lab.add(shield);
    EXPECT_LT(struck_pellet(lab, true), lab.position(plate).x);
}

TEST_P(AtEachRate, ABallThatPassesBesideAPostIsNotDeflected) {
    lab.add(slab({20, 0, 0.2}, {0.1F, 5, 0.1F}));
    lab.add(ball({30, 0.6, 0}));
    const Entity shot = lab.add(pellet({}, {1000, 0, 0}));
    lab.run(GetParam() / 10);
    EXPECT_EQ(lab.velocity(shot), (Vec3{1000, 0, 0}));
}

TEST(Continuous, ABallAtThreeHundredTimesGravityStopsOnTheFloor) {
    Lab lab({.settings = {.gravity = {0, -300 * g, 0}}});
    lab.add(slab({0, -0.05, 0}, {5, 0.05F, 5}));
    const Entity stone = lab.add(ball({0, 20, 0}));
    lab.run(120);
    EXPECT_NEAR(lab.position(stone).y, 0.5, 0.01);
}

TEST(Continuous, AHugeForceDoesNotDriveABallThroughAWall) {
    Lab lab(weightless());
    lab.add(wall(1));
    const Entity shot = lab.add(pellet({}));
    lab.set(shot, Force{.linear = {1e4F, 0, 0}});
    lab.step();
    lab.set(shot, Force{});
    lab.run(10);
    EXPECT_LT(lab.position(shot).x, 1);
}

} // namespace
} // namespace orrery::physics
