// Motion through the real engine, against the formulas of mechanics.
#include "draws.hpp"
#include "lab.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace orrery::physics {
namespace {

/// Tilting gravity makes level ground a slope that falls towards +x.
LabOptions slope(float radians) {
    return {.settings = {.gravity = {g * std::sin(radians), -g * std::cos(radians), 0}}};
}

TEST(Flight, FollowsAParabola) {
    Lab lab;
    const Entity shot = lab.add(ball({}, {3, 10, 0}));
    lab.run(240);
    EXPECT_NEAR(lab.position(shot).x, 3 * 2, 1e-4);
    EXPECT_NEAR(lab.velocity(shot).y, 10 - g * 2, 1e-3);

    // Each substep moves at its final speed, which puts the body half a substep's fall ahead.
    const double substep = 1.0 / 120 / PhysicsSettings{}.substeps;
    EXPECT_NEAR(lab.position(shot).y, 10 * 2 - g * 2 * (2 + substep) / 2, 1e-3);
}

TEST(Flight, AProjectileLandsAtTheRangeOfTheFormula) {
    for (const float angle : {0.3F, pi / 4, 1.2F}) {
        Lab lab;
        lab.add(ground());
        const Entity shot =
            lab.add(ball({0, 0.5, 0}, Vec3{std::cos(angle), std::sin(angle), 0} * 20));
        lab.run(10);
        while (lab.position(shot).y > 0.501) {
            lab.step();
        }
        const float range = 20 * 20 * std::sin(2 * angle) / g;
        EXPECT_NEAR(lab.position(shot).x, range, 0.01 * range);
    }
}

TEST(Flight, DampingDecaysSpeedExponentially) {
    Lab lab(weightless());
    const Entity body = lab.add({.body = Body{.linear_damping = 0.5F, .angular_damping = 2},
                                 .velocity = Velocity{{4, 0, 0}, {0, 4, 0}}});
    lab.run(120);
    EXPECT_NEAR(lab.velocity(body).x, 4 * std::exp(-0.5), 0.005);
    EXPECT_NEAR(lab.read<Velocity>(body).angular.y, 4 * std::exp(-2.0), 0.005);
}

TEST(Flight, ATumblingBoxKeepsItsAngularMomentum) {
    Lab lab(weightless());
    const Entity box = lab.add({.transform = {.scale = {1, 2, 3}},
                                .collider = Collider{.shape = Shape::box},
                                .body = Body{},
                                .velocity = Velocity{.angular = {1, 2, 0.5F}}});
    const auto momentum = [&] {
        const Quat rotation = lab.read<Transform>(box).rotation;
        return rotation * (Vec3{13, 10, 5} * (inverse(rotation) * lab.read<Velocity>(box).angular));
    };
    const Vec3 before = momentum();
    lab.run(600);
    EXPECT_LT(length(momentum() - before), 0.02F * length(before));
}

TEST(Bounce, ReachesTheHeightThatTheLargerRestitutionGives) {
    for (const double height : {2.0, 2.02, 2.04, 5.0}) {
        for (const Thing& thing : {ball({0, height + 0.5, 0}), cube({0, height + 0.5, 0})}) {
            Lab lab;
            lab.add(with_material(ground(), 0.5F, 0.7F));
            const Entity body = lab.add(with_material(thing, 0.5F, 0.2F));
            for (int tick = 0; tick < 240 && lab.velocity(body).y <= 0; ++tick) {
                lab.step();
            }
            while (lab.velocity(body).y > 0) {
                lab.step();
            }
            EXPECT_NEAR(lab.position(body).y - 0.5, 0.49 * height, 0.01 * 0.49 * height);
            EXPECT_LT(length(lab.read<Velocity>(body).angular), 0.05F);
        }
    }
}

TEST(Friction, ABoxHoldsBelowTheAngleOfTheGeometricMeanAndSlidesAboveIt) {
    const auto speed_after_two_seconds = [](float angle) {
        Lab lab(slope(angle));
        lab.add(with_material(ground(), 0.8F, 0));
        const Entity box = lab.add(with_material(cube({0, 0.5, 0}), 0.2F, 0));
        lab.run(240);
        return lab.velocity(box).x;
    };
    const float limit = std::atan(0.4F);
    EXPECT_EQ(speed_after_two_seconds(0.98F * limit), 0);
    EXPECT_GT(speed_after_two_seconds(1.02F * limit), 0.1F);

    const float expected = 2 * g * (std::sin(0.6F) - 0.4F * std::cos(0.6F));
    EXPECT_NEAR(speed_after_two_seconds(0.6F), expected, 0.01F * expected);
}

TEST(Friction, ABallRollsDownASlopeAtFiveSeventhsOfTheSlidingRate) {
    Lab lab(slope(0.3F));
    lab.add(ground());
    const Entity roller = lab.add(ball({0, 0.5, 0}));
    lab.run(600);
    const float expected = 5 * g * std::sin(0.3F) * 5 / 7;
    EXPECT_NEAR(lab.velocity(roller).x, expected, 0.01F * expected);
    EXPECT_NEAR(lab.read<Velocity>(roller).angular.z, -expected / 0.5F, 0.02F * expected);
    EXPECT_NEAR(lab.position(roller).y, 0.5, 1e-3);
}

TEST(Friction, SlowsABoxThatSpinsOnTheSpot) {
    Lab lab;
    lab.add(ground());
    Thing top = cube({0, 0.5, 0});
    top.velocity->angular = {0, 10, 0};
    const Entity box = lab.add(top);
    lab.run(30);

    // The weight rests on four corners, and a unit cube's inertia is a sixth of its mass.
    const float slowing = 0.5F * g * std::sqrt(0.5F) * 6;
    EXPECT_NEAR(lab.read<Velocity>(box).angular.y, 10 - slowing / 4, 0.1F);
}

TEST(Friction, ABoxSlidesOverFlushTilesWithoutSnagging) {
    Lab lab;
    for (int i = 0; i < 12; ++i) {
        lab.add(with_material(slab({1.0 * i, -0.5, 0}, {0.5F, 0.5F, 2}), 0.1F, 0));
    }
    const Entity box = lab.add(with_material(cube({0.3, 0.5, 0}, {5, 0, 0}), 0.1F, 0));
    for (int tick = 0; tick < 240; ++tick) {
        lab.step();
        ASSERT_NEAR(lab.position(box).y, 0.5, 1e-3) << "at tick " << tick;
    }
    EXPECT_NEAR(lab.velocity(box).x, 5 - 0.1F * g * 2, 0.03F);
}

TEST(Friction, ABallRollsOverFlushTilesWithoutHopping) {
    Lab lab;
    for (int i = 0; i < 12; ++i) {
        lab.add(slab({1.0 * i, -0.5, 0}, {0.5F, 0.5F, 2}));
    }
    Thing rolling = ball({0, 0.5, 0}, {10, 0, 0});
    rolling.velocity->angular = {0, 0, -20};
    const Entity roller = lab.add(rolling);
    for (int tick = 0; tick < 120; ++tick) {
        lab.step();
        ASSERT_NEAR(lab.position(roller).y, 0.5, 1e-3) << "at tick " << tick;
    }
    EXPECT_NEAR(lab.velocity(roller).x, 10, 0.01);
}

TEST(Impact, ElasticBallsShareSpeedByMassFromDensityAndScale) {
    Lab lab(weightless());
    Thing heavy = ball({3, 0, 0});
    heavy.transform.scale = {2, 2, 2};
    heavy.collider->density = 375;
    const Entity first = lab.add(with_material(ball({}, {4, 0, 0}), 0, 1));
    const Entity second = lab.add(heavy);
    lab.run(120);
    EXPECT_NEAR(lab.velocity(first).x, 4 * (1 - 3) / 4.0, 1e-3);
    EXPECT_NEAR(lab.velocity(second).x, 4 * 2 / 4.0, 1e-3);
}

TEST(Impact, AGlancingBlowKeepsLinearAndAngularMomentum) {
    Lab lab(weightless());
    const Entity shot = lab.add(ball({-3, 0.4, 0.2}, {5, 0, 0}));
    const Entity target = lab.add(cube({}));
    lab.run(120);

    const float mass = pi / 6; // In tonnes, as the cube weighs one.
    const Vec3 linear = lab.velocity(shot) * mass + lab.velocity(target);
    const Vec3 angular = cross(narrow(lab.position(shot)), lab.velocity(shot)) * mass +
                         cross(narrow(lab.position(target)), lab.velocity(target)) +
                         lab.read<Velocity>(shot).angular * (mass / 10) +
                         lab.read<Velocity>(target).angular / 6;
    const Vec3 first_angular = cross(Vec3{-3, 0.4F, 0.2F}, Vec3{5, 0, 0}) * mass;
    EXPECT_GT(length(lab.read<Velocity>(target).angular), 1);
    EXPECT_LT(length(linear - Vec3{5 * mass, 0, 0}), 1e-4F);
    EXPECT_LT(length(angular - first_angular), 0.02F * length(first_angular));
}

TEST(Impact, ElasticBodiesInAClosedBoxGainNoEnergy) {
    Lab lab;
    for (const double side : {-4.0, 4.0}) {
        lab.add(slab({side, 3, 0}, {1, 5, 5}));
        lab.add(slab({0, 3 + side, 0}, {5, 1, 5}));
        lab.add(slab({0, 3, side}, {5, 5, 1}));
    }
    Draws draws(7);
    std::vector<Entity> bodies;
    for (const double x : {-2.0, 0.0, 2.0}) {
        for (const double z : {-2.0, 0.0, 2.0}) {
            bodies.push_back(lab.add(with_material(ball({x, 2, z}, draws.vector(-4, 4)), 0, 1)));
            bodies.push_back(lab.add(with_material(cube({x, 4, z}, draws.vector(-4, 4)), 0, 1)));
        }
    }

    const auto energy = [&] {
        double sum = 0;
        for (const Entity body : bodies) {
            const bool round = lab.read<Collider>(body).shape == Shape::sphere;
            const auto [linear, angular] = lab.read<Velocity>(body);
            const float motion = dot(linear, linear) + dot(angular, angular) / (round ? 10.0F : 6);
            sum += (round ? pi / 6 : 1) * (motion / 2 + g * (lab.position(body).y - 0.5));
        }
        return sum;
    };
    const double start = energy();
    for (int tick = 0; tick < 1200; ++tick) {
        lab.step();
        ASSERT_LT(energy(), 1.01 * start) << "at tick " << tick;
    }
}

TEST(Stack, ABoxRestsOnOneAHundredTimesLighter) {
    Lab lab;
    lab.add(ground());
    lab.add(cube({0, 0.5, 0}));
    Thing anvil = cube({0.1, 1.5, 0});
    anvil.collider->density *= 100;
    const Entity heavy = lab.add(anvil);
    lab.run(1200);
    EXPECT_LT(length(lab.position(heavy) - DVec3{0.1, 1.5, 0}), 0.01);
}

TEST(Overlap, BodiesThatStartInOnePlacePartCalmly) {
    for (const Thing& thing : {ball({}), cube({})}) {
        Lab lab(weightless());
        const std::vector bodies{lab.add(thing), lab.add(thing), lab.add(cube({}))};
        lab.run(360);
        for (std::size_t i = 0; i < bodies.size(); ++i) {
            const DVec3 neighbour = lab.position(bodies[(i + 1) % bodies.size()]);
            EXPECT_GT(length(lab.position(bodies[i]) - neighbour), 0.99);
            EXPECT_LT(length(lab.velocity(bodies[i])), 1);
        }
    }
}

// The plate has more contacts than there are colours.
TEST(Stack, APlateRestsOnSixtyFourBalls) {
    Lab lab;
    lab.add(ground());
    for (int row = 0; row < 8; ++row) {
        for (int column = 0; column < 8; ++column) {
            lab.add(ball({1.1 * (column - 3.5), 0.5, 1.1 * (row - 3.5)}));
        }
    }
    Thing plate = slab({0, 1.1, 0}, {5, 0.1F, 5});
    plate.body = Body{};
    const Entity top = lab.add(plate);
    lab.run(120);
    EXPECT_LT(length(lab.position(top) - DVec3{0, 1.1, 0}), 0.002);
}

/// Where the top of a slightly crooked tower ends up, from where it began.
DVec3 drift_of_tower(int height, DVec3 origin, std::uint32_t ticks) {
    Lab lab({.settings = {.sleep = false}});
    lab.add(ground(origin));
    Entity top;
    for (int level = 0; level < height; ++level) {
        top = lab.add(cube(origin + DVec3{level % 3 / 64.0, level + 0.5, level % 2 / 64.0}));
    }
    const DVec3 start = lab.position(top);
    lab.run(ticks);
    return lab.position(top) - start;
}

TEST(Stack, ATowerOfTwentyBoxesStandsForAMinute) {
    EXPECT_LT(length(drift_of_tower(20, {}, 60 * 120)), 0.02);
}

TEST(Stack, BehavesTwentyKilometresOutAsAtTheOrigin) {
    const DVec3 near = drift_of_tower(8, {}, 600);
    const DVec3 far = drift_of_tower(8, {20000, 20000, -20000}, 600);
    EXPECT_LT(length(far - near), 1e-5);
}

TEST(Kinematic, APlatformKeepsItsCourseAndCarriesItsLoad) {
    Lab lab;
    Thing lift = slab({0, -0.5, 0}, {5, 0.5F, 5});
    lift.body = Body{.kind = BodyKind::kinematic};
    lift.velocity = Velocity{{1, 0.5F, 0}};
    const Entity platform = lab.add(lift);
    const Entity load = lab.add(cube({0, 0.5, 0}));
    lab.run(240);
    EXPECT_LT(length(lab.position(platform) - DVec3{2, 0.5, 0}), 1e-6);
    EXPECT_LT(length(lab.velocity(load) - Vec3{1, 0.5F, 0}), 1e-3F);
    EXPECT_NEAR(lab.position(load).y, 1.5, 1e-3);
}

TEST(Kinematic, AnEntityWithAVelocityAndNoBodySimplyMoves) {
    Lab lab;
    const Entity mover = lab.add({.velocity = Velocity{{1, 2, 3}, {0, pi / 2, 0}}});
    lab.run(120);
    EXPECT_LT(length(lab.position(mover) - DVec3{1, 2, 3}), 1e-6);
    EXPECT_LT(length(lab.read<Transform>(mover).rotation * right - forward), 1e-5F);
}

TEST(Hierarchy, AStaticColliderLiesWhereItsParentPutsIt) {
    Lab lab;
    const Entity parent = lab.add({{.position = {0, 3, 0}, .scale = {2, 2, 2}}});
    Thing shelf = slab({0, 1, 0}, {1, 0.5F, 1});
    shelf.parent = Parent{parent};
    lab.add(shelf);
    const Entity box = lab.add(cube({0, 7, 0}));
    lab.run(240);
    EXPECT_NEAR(lab.position(box).y, 6.5, 1e-3);

    lab.set(parent, Transform{.position = {0, 1, 0}, .scale = {2, 2, 2}});
    lab.run(240);
    EXPECT_NEAR(lab.position(box).y, 4.5, 1e-3);
}

TEST(Hierarchy, ABodyDoesNotCollideWithItsOwnChild) {
    Lab lab(weightless());
    const Entity body = lab.add(ball({}));
    lab.add({.transform = {{0.2, 0, 0}}, .collider = Collider{}, .parent = Parent{body}});
    lab.run(10);
    EXPECT_EQ(lab.position(body), DVec3{});
}

TEST(Admission, ABodyOfTheSceneHasAVelocityAtTickZero) {
    const Engine engine(test::options_for(R"(entity = [{name = "stone", body = {}}])"));
    EXPECT_EQ(test::number_at(engine, "stone/velocity.linear.y"), 0);
}

TEST(Admission, ABodyThatArrivesLaterFallsFromItsFirstTick) {
    Lab lab;
    const Entity stone = lab.add({.body = Body{}});
    lab.step();
    EXPECT_NEAR(lab.velocity(stone).y, -g / 120, 1e-6);
}

TEST(Admission, ADynamicBodyWithAParentIsRefusedByName) {
    Lab lab;
    Thing child = ball({});
    child.parent = Parent{lab.add({})};
    lab.set(lab.add(child), Name{lab.world().store("wheel")});
    EXPECT_THAT(test::error_of([&] { lab.step(); }),
                testing::HasSubstr(R"(entity "wheel": a dynamic body cannot have a parent)"));
}

TEST(Extremes, AbsurdValuesStayFinite) {
    const std::vector<float> values{0, 1e-30F, 1e-3F, 1, 1e4F, 3e38F};
    Draws draws(4);
    const auto pick = [&] { return values[draws.below(6)]; };
    const auto scale = [&] { return values[2 + draws.below(4)]; };
    const auto size = [&] { return values[1 + draws.below(5)]; };
    for (std::uint32_t round = 0; round < fuzz_operations() / 25; ++round) {
        Lab lab({.settings = {.gravity = {0, -pick(), 0}}});
        lab.add(ground());
        for (int i = 0; i < 6; ++i) {
            lab.add({{widen(draws.vector(-1, 1)), draws.rotation(), {scale(), -scale(), 1}},
                     Collider{.shape = Shape{draws.below(3)},
                              .radius = size(),
                              .half_extents = {size(), size(), size()},
                              .half_height = size(),
                              .density = pick(),
                              .friction = pick(),
                              .restitution = draws.unit()},
                     Body{.kind = BodyKind{draws.below(4) / 3},
                          .plane = Plane{draws.below(3)},
                          .mass = pick(),
                          .gravity_scale = pick(),
                          .linear_damping = pick(),
                          .angular_damping = pick(),
                          .bullet = draws.below(2) == 0},
                     Velocity{{pick(), -pick(), 0}, {pick(), 0, -pick()}}});
        }
        ASSERT_NO_THROW(lab.run(20)) << "in round " << round;
    }
}

} // namespace
} // namespace orrery::physics
