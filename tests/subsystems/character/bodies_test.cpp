// A character among things that move.
#include "course.hpp"

#include <gtest/gtest.h>

namespace orrery::character {
namespace {

std::string crate(double mass, DVec3 place = {2, 0.5, 0}) {
    return box("crate", place, {0.5, 0.5, 0.5}, fmt::format("body.mass = {}", mass));
}

std::string platform(DVec3 linear, DVec3 angular = {}) {
    return box("platform", {0, -0.5, 0}, {4, 0.5, 4}, driven(linear, angular));
}

TEST(Platforms, CarryItInAnyDirection) {
    for (const DVec3 velocity : {DVec3{3, 0, 1}, {0, 4, 0}, {0, -4, 0}, {40, 2, 0}}) {
        Course course(platform({}) + hero());
        course.run(1);
        course.set(fmt::format("platform/velocity.linear=[{}, {}, {}]", velocity.x, velocity.y,
                               velocity.z));
        const Trace trace = course.run(240);
        EXPECT_LT(length(trace.moved - velocity * 2), 1e-3) << velocity.x << ' ' << velocity.y;
        EXPECT_EQ(trace.ticks_in_air, 0);

        course.walk(1);
        course.run(120);
        EXPECT_NEAR((course.at() - course.at("platform")).x, 1, 0.02);
    }
}

TEST(Platforms, TurnItAroundTheirAxisWithoutDrift) {
    Course course(platform({}) + hero({3, 0, 0}));
    course.run(1);
    course.set("platform/velocity.angular=[0, 2, 0]");
    course.run(600);
    EXPECT_LT(length(course.at() - DVec3{3 * std::cos(10.0), stature, -3 * std::sin(10.0)}), 2e-3);
    EXPECT_NEAR((course.read<Transform>().rotation * right).x, std::cos(10.0), 1e-3);
}

TEST(Platforms, LendItTheirVelocityForAJump) {
    Course course(platform({5, 1, 0}) + hero());
    course.run(60);
    const DVec3 before = course.at() - course.at("platform");
    course.set("hero/character.jump=true");
    EXPECT_EQ(course.run(60).ticks_in_air, 60);
    EXPECT_NEAR(course.state().velocity.x, 5, 1e-3);
    EXPECT_NEAR(course.state().velocity.y, 1 + 5 - g / 2, 1e-3);
    course.run(120);
    EXPECT_LT(length(course.at() - course.at("platform") - before), 0.01);
}

TEST(Platforms, DoNotCarryItThroughAWall) {
    Course course(platform({1, 0, 0}) + box("", {1, 2, 0}, {0.1, 1.9, 5}) + hero());
    course.run(240);
    EXPECT_LT(course.run(60).path, 1e-4);
    EXPECT_NEAR(course.at().x, 0.9 - girth, 1e-3);
}

TEST(Platforms, ThatRiseThroughTheFloorPickItUp) {
    Course course(level_floor() + box("lift", {0, -1, 0}, {1, 0.5, 1}, driven({0, 2, 0})) + hero());
    course.run(120);
    EXPECT_NEAR(course.at().y, 1.5 + stature, 1e-3);
    EXPECT_EQ(course.state().ground, course.world().find("lift"));
}

TEST(Platforms, LiftItWithACrateOnItsHead) {
    Course course(platform({}) + hero() + crate(10, {0, 2.31, 0}));
    course.run(30);
    course.set("platform/velocity.linear=[0, 1, 0]");
    EXPECT_NEAR(course.run(60).moved.y, 0.5, 1e-3);
}

TEST(Pistons, ShoveItAndThenLeaveItCalmAgainstAWall) {
    Course course(level_floor() + box("", {3, 0, 0}, {1, 3, 3}) +
                  box("piston", {-1.5, 0, 0}, {1, 3, 3}, driven({1, 0, 0})) + hero());
    course.run(120);
    EXPECT_NEAR(course.at().x, 0.5 + girth, 1e-3);
    course.run(110);
    EXPECT_LT(course.run(20).path, 1e-4);
    course.set("piston/velocity.linear=[0, 0, 0]");
    EXPECT_LT(course.run(120).path, 1e-4);
    EXPECT_NEAR(course.at().x, 2 - girth, 0.01);
}

TEST(Crates, ThatAreLightGoAtItsPace) {
    Course course(level_floor() + crate(20) + hero({}, "walk = [2, 0, 0]"));
    course.run(180);
    const double before = course.at("crate").x;
    const Trace trace = course.run(120);
    EXPECT_NEAR(trace.moved.x, 2, 0.06);
    EXPECT_NEAR(course.at("crate").x - before, trace.moved.x, 0.01);
    EXPECT_NEAR(course.at("crate").y, 0.5, 0.01);
}

TEST(Crates, MoveOnlyIfItsStrengthBeatsTheirFriction) {
    const auto way = [](double mass) {
        Course course(level_floor() + crate(mass) + hero({}, "walk = [2, 0, 0]"));
        course.run(360);
        EXPECT_GT(course.at("crate").x - course.at().x, 0.8);
        return course.at("crate").x - 2;
    };
    const double limit = 600 / (0.5 * g);
    EXPECT_GT(way(0.9 * limit), 1);
    EXPECT_LT(way(1.1 * limit), 0.005);
}

TEST(Crates, AreNotCrushedIntoAWall) {
    Course course(level_floor() + box("", {4, 0, 0}, {1, 3, 3}) + crate(5) +
                  hero({}, "walk = [4, 0, 0]"));
    course.run(240);
    EXPECT_LT(course.run(120).path, 0.01);
    EXPECT_LT(length(course.at("crate") - DVec3{2.5, 0.5, 0}), 0.01);
    EXPECT_NEAR(course.at().x, 2 - girth, 0.01);
}

TEST(Crates, BearItAndFallAsleep) {
    for (const double mass : {0.5, 20.0, 1000.0}) {
        Course course(level_floor() + crate(mass, {0, 0.5, 0}) + hero({0.2, 2, 0}));
        course.run(360);
        EXPECT_EQ(course.run(60).path, 0) << mass;
        EXPECT_EQ(course.state().ground, course.world().find("crate"));
        EXPECT_NEAR(course.at().y, 1 + stature, 0.015) << mass;
        EXPECT_EQ(course.read<Velocity>("crate").linear, Vec3{}) << mass;
    }
}

TEST(SeeSaw, TipsTowardTheGreaterMoment) {
    const auto tilt = [](double x) {
        Course course(level_floor() + box("", {0, 0.15, 0}, {0.05, 0.15, 1}) +
                      box("plank", {0, 0.35, 0}, {3, 0.05, 0.5}, "body.mass = 40") +
                      walker("child", {-2, 0.4, 0}, "mass = 40") + hero({x, 0.4, 0}));
        course.run(360);
        EXPECT_EQ(course.state().ground, course.world().find("plank"));
        return (course.read<Transform>("plank").rotation * right).y;
    };
    EXPECT_NEAR(tilt(0.7), 0.1, 0.01);
    EXPECT_NEAR(tilt(1.3), -0.1, 0.01);
}

TEST(SeeSaw, OnAHingeTipsAsItWalksAcross) {
    Course course(level_floor() + box("plank", {0, 0.6, 0}, {3, 0.05, 0.5}, "body.mass = 40") +
                  entity("", {}, "joint = { kind = 'hinge', body = 'plank', axis = [0, 0, 1] }") +
                  hero({-2, 0.65, 0}));
    const auto tilt = [&] { return (course.read<Transform>("plank").rotation * right).y; };
    course.run(240);
    EXPECT_NEAR(tilt(), 0.55 / 3, 0.005);
    course.walk(1);
    EXPECT_EQ(course.run(480).ticks_in_air, 0);
    EXPECT_NEAR(tilt(), -0.55 / 3, 0.005);
}

TEST(Balls, BounceOffItAndDoNotMoveIt) {
    Course course("settings.physics.gravity = [0, 0, 0]\n" + hero() +
                  entity("ball", {2, 1, 0},
                         "body = {}\nvelocity.linear = [-4, 0, 0]\ncollider.restitution = 0.5"));
    EXPECT_EQ(course.run(120).path, 0);
    EXPECT_NEAR(course.read<Velocity>("ball").linear.x, 2, 0.05);
}

TEST(Sensors, SeeItComeAndGo) {
    Course course(level_floor() + box("", {2, 1, 0}, {0.5, 1, 1}, "collider.sensor = true") +
                  hero({}, "walk = [3, 0, 0]"));
    std::vector<double> places;
    for (int i = 0; i < 240; ++i) {
        course.step();
        Read<ContactEvent>(course.world()).each([&](std::uint32_t, const ContactEvent&) {
            places.push_back(course.at().x);
        });
    }
    ASSERT_EQ(places.size(), 2U);
    EXPECT_NEAR(places[0], 1.2, 0.06);
    EXPECT_NEAR(places[1], 2.8, 0.06);
}

TEST(TwoCharacters, StopFaceToFace) {
    Course course(level_floor() + hero({-2, 0, 0}, "walk = [4, 0, 0]") +
                  walker("rival", {2, 0, 0}, "walk = [-4, 0, 0]"));
    for (int i = 0; i < 120; ++i) {
        course.step();
        ASSERT_GT(course.at("rival").x - course.at().x, 0.6);
    }
    EXPECT_LT(course.run(120).path, 1e-4);
    EXPECT_NEAR(course.at().x, -0.3025, 1e-3);
}

TEST(TwoCharacters, SlipPastEachOtherOffCentre) {
    Course course(level_floor() + hero({-2, 0, 0.1}, "walk = [3, 0, 0]") +
                  walker("rival", {2, 0, -0.1}, "walk = [-3, 0, 0]"));
    for (int i = 0; i < 240; ++i) {
        course.step();
        ASSERT_GT(length(course.at("rival") - course.at()), 0.6);
    }
    EXPECT_GT(course.at().x, 2);
}

TEST(TwoCharacters, ThatStartInOnePlacePartCalmly) {
    Course course(level_floor() + hero() + walker("rival", {}));
    const Trace trace = course.run(60);
    EXPECT_NEAR(length(course.at("rival") - course.at()), 0.605, 2e-3);
    EXPECT_NEAR(trace.path, 0.3025, 2e-3);
}

} // namespace
} // namespace orrery::character
