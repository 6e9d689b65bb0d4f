// What a body is made of, what acts on it from outside, and what is refused.
#include "lab.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

namespace orrery::physics {
namespace {

using testing::HasSubstr;

/// Two unit cubes at x = -1 and x = 2 of a body that has no collider of its own.
struct Dumbbell {
    explicit Dumbbell(Lab& lab, DVec3 position = {})
        : body(lab.add({.transform = {position}, .body = Body{}, .velocity = Velocity{}})),
          left(lab.add(part_of(body, cube({-1, 0, 0})))),
          right(lab.add(part_of(body, cube({2, 0, 0})))) {}

    Entity body;
    Entity left;
    Entity right;
};

TEST(Compound, HasTheMassCentreAndInertiaOfItsParts) {
    Lab lab;
    const Dumbbell dumbbell(lab, {10, 0, 0});
    const Mass mass = lab.physics().mass(dumbbell.right);
    EXPECT_FLOAT_EQ(mass.mass, 2000);
    EXPECT_LT(length(mass.centre - DVec3{10.5, 0, 0}), 1e-6);
    EXPECT_NEAR(mass.inertia[0].x, 2000.0 / 6, 0.01);
    EXPECT_NEAR(mass.inertia[1].y, 2000.0 / 6 + 2000 * 1.5 * 1.5, 0.01);
}

TEST(Compound, SpinsAroundItsCentreOfMass) {
    Lab lab(weightless());
    const Dumbbell dumbbell(lab);
    lab.set(dumbbell.body, Velocity{.angular = {0, pi, 0}});
    lab.run(120);
    EXPECT_LT(length(lab.position(dumbbell.body) - DVec3{1, 0, 0}), 1e-4);
}

TEST(Compound, RestsOnItsPartsAndTipsWhenOneIsDespawned) {
    Lab lab;
    lab.add(slab({-1, -1, 0}, {2, 1, 2}));
    const Dumbbell dumbbell(lab, {0, 0.5, 0});
    Thing weight = part_of(dumbbell.body, cube({-2, 0, 0}));
    weight.collider->density = 5000;
    const Entity counterweight = lab.add(weight);
    lab.run(240);
    EXPECT_LT(length(lab.position(dumbbell.body) - DVec3{0, 0.5, 0}), 0.002);
    EXPECT_EQ(lab.velocity(dumbbell.body), Vec3{});

    lab.despawn(counterweight);
    lab.run(120);
    EXPECT_LT(lab.world().world_transform(dumbbell.right).position.y, 0);
}

TEST(Compound, APartThatIsMovedWakesItsBodyAndShiftsItsCentre) {
    Lab lab;
    lab.add(ground());
    const Dumbbell dumbbell(lab, {0, 0.5, 0});
    lab.run(240);
    lab.set(dumbbell.left, Transform{{-1, 1, 0}});
    lab.set(dumbbell.right, Transform{{2, 1, 0}});
    lab.run(240);
    EXPECT_NEAR(lab.position(dumbbell.body).y, -0.5, 0.002);
    EXPECT_NEAR(lab.physics().mass(dumbbell.body).centre.y, 0.5, 0.002);
}

TEST(Compound, AGrandchildAndAScaleCountToo) {
    Lab lab;
    const Entity body = lab.add({.transform = {.scale = {2, 2, 2}}, .body = Body{}});
    const Entity arm = lab.add({.transform = {{1, 0, 0}}, .parent = Parent{body}});
    lab.add(part_of(arm, cube({0, 1, 0})));
    const Mass mass = lab.physics().mass(body);
    EXPECT_FLOAT_EQ(mass.mass, 8000);
    EXPECT_LT(length(mass.centre - DVec3{2, 2, 0}), 1e-6);
}

TEST(Compound, TheKinematicKindCarriesALoadOnAPart) {
    Lab lab;
    const Entity lift =
        lab.add({.body = Body{.kind = BodyKind::kinematic}, .velocity = Velocity{{1, 0, 0}}});
    lab.add(part_of(lift, slab({0, -0.5, 0}, {5, 0.5F, 5})));
    const Entity load = lab.add(cube({0, 0.5, 0}));
    lab.run(240);
    EXPECT_LT(length(lab.velocity(load) - Vec3{1, 0, 0}), 1e-3F);
}

TEST(Compound, APartAtAnAbsurdDistanceDisturbsNothing) {
    for (const BodyKind kind : {BodyKind::kinematic, BodyKind::dynamic}) {
        Lab lab;
        lab.add(ground());
        const Entity box = lab.add(cube({0, 1, 0}));
        const Entity hub = lab.add({.transform = {{0, 1e5, 0}},
                                    .body = Body{.kind = kind},
                                    .velocity = Velocity{.angular = {0, 1e-3F, 0}}});
        lab.add(part_of(hub, ball({1e39, 0, 0})));
        lab.run(120);
        EXPECT_NEAR(lab.position(box).y, 0.5, 1e-3);
    }
}

TEST(Compound, ThatChangesItsKindOfColliderAsleepWakesWhatLayOnItsParts) {
    Lab lab;
    lab.add(ground());
    const Dumbbell dumbbell(lab, {0, 0.5, 0});
    const Entity rider = lab.add(cube({2, 1.5, 0}));
    lab.run(240);
    lab.set(dumbbell.body, Collider{.sensor = true});
    lab.set(dumbbell.body, Transform{{0, 0.5, 20}});
    lab.run(120);
    EXPECT_NEAR(lab.position(rider).y, 0.5, 1e-3);
}

TEST(Hierarchy, ADeckThatItsParentMovesAndTurnsCarriesItsLoad) {
    Lab lab;
    const Entity ship = lab.add({.velocity = Velocity{{1, 0, 0}, {0, 0.2F, 0}}});
    lab.add(part_of(ship, slab({0, -0.5, -3}, {2, 0.5F, 2})));
    const Entity load = lab.add(cube({0, 0.5, -3}, {0.4F, 0, 0}));
    lab.run(240);
    const DVec3 carried{2 - 3 * std::sin(0.4), 0.5, -3 * std::cos(0.4)};
    EXPECT_LT(length(lab.position(load) - carried), 0.02);
}

TEST(Forces, ASteadyForceAndTorqueGiveNewtonsAccelerations) {
    Lab lab(weightless());
    const Entity box = lab.add(cube({}));
    lab.run(120);
    lab.set(box, Force{.linear = {2000, 0, 0}, .torque = {0, 500, 0}});
    lab.run(120);
    EXPECT_NEAR(lab.velocity(box).x, 2, 1e-3);
    EXPECT_NEAR(lab.read<Velocity>(box).angular.y, 500 / (1000.0 / 6), 1e-3);
}

TEST(Forces, AnImpulseInTheComponentActsOnceAndWakes) {
    Lab lab(weightless());
    const Entity box = lab.add(cube({}));
    lab.run(120);
    lab.set(box, Force{.impulse = {0, 0, 3000}});
    lab.run(120);
    EXPECT_FLOAT_EQ(lab.velocity(box).z, 3);
    EXPECT_NEAR(lab.position(box).z, 3, 1e-4);
    EXPECT_EQ(lab.read<Force>(box).impulse, Vec3{});
}

TEST(LiveValues, MassDensityAndTheScaleOfGravityTakeEffectAtOnce) {
    Lab lab;
    const Entity box = lab.add(cube({}));
    lab.set(box, Collider{.shape = Shape::box, .density = 50});
    EXPECT_FLOAT_EQ(lab.physics().mass(box).mass, 50);

    lab.set(box, Body{.mass = 6, .gravity_scale = -0.5F});
    EXPECT_FLOAT_EQ(lab.physics().mass(box).inertia[2].z, 1);
    lab.run(120);
    EXPECT_NEAR(lab.velocity(box).y, g / 2, 1e-3);
}

TEST(Planar, ABodyNeverLeavesItsPlaneAndStillRolls) {
    Lab lab({.settings = {.gravity = {1, -g, 3}}});
    lab.add(ground());
    Thing wheel = ball({0, 0.5, 7}, {0, 0, 5});
    wheel.body->plane = Plane::xy;
    wheel.velocity->angular = {4, 4, 0};
    const Entity roller = lab.add(wheel);
    lab.run(240);

    const Transform pose = lab.read<Transform>(roller);
    EXPECT_EQ(pose.position.z, 7);
    EXPECT_EQ(pose.rotation.x, 0);
    EXPECT_EQ(pose.rotation.y, 0);
    EXPECT_NEAR(lab.velocity(roller).x, 2 * 5.0 / 7, 0.01);
}

TEST(Planar, ABodyIsAWallToABlowAcrossItsPlane) {
    Lab lab(weightless());
    Thing puck = cube({});
    puck.body->plane = Plane::xz;
    const Entity held = lab.add(puck);
    const Entity dropped = lab.add(with_material(ball({0.3, 2, 0}, {0, -4, 0}), 0, 1));
    lab.run(120);
    EXPECT_LT(length(lab.position(held)), 1e-5);
    EXPECT_NEAR(lab.velocity(dropped).y, 4, 0.01);
}

TEST(Layers, TwoCollidersMeetOnlyIfEachMaskHasTheOthersLayer) {
    const auto lands = [](std::uint32_t layer, std::uint32_t mask) {
        Lab lab;
        Thing floor = ground();
        floor.collider->layer = 0b010;
        floor.collider->mask = 0b101;
        lab.add(floor);
        Thing thing = ball({0, 1, 0});
        thing.collider->layer = layer;
        thing.collider->mask = mask;
        const Entity body = lab.add(thing);
        lab.run(120);
        return lab.position(body).y > 0;
    };
    EXPECT_TRUE(lands(0b100, 0b110));
    EXPECT_FALSE(lands(0b010, 0b110));
    EXPECT_FALSE(lands(0b100, 0b101));
}

TEST(WorldBounds, ABodyThatLeavesIsDisabledWithOneWarningUntilItIsMovedBack) {
    std::vector<std::string> warnings;
    Lab lab({.settings = {.bounds = {50, 10, 50}},
             .log = [&](LogLevel level, std::string_view, std::string_view text) {
                 if (level == LogLevel::warning) {
                     warnings.emplace_back(text);
                 }
             }});
    const Entity stray = lab.add(ball({}));
    lab.set(stray, Name{lab.world().store("stray")});
    lab.run(240);
    const DVec3 end = lab.position(stray);
    lab.run(240);
    EXPECT_EQ(lab.position(stray), end);
    EXPECT_NEAR(end.y, -10, 0.2);
    EXPECT_THAT(warnings,
                testing::ElementsAre(HasSubstr(R"("stray": it is outside physics.bounds)")));
    EXPECT_FALSE(lab.physics().cast(Ray{{}, -up}));

    lab.set(stray, Transform{});
    lab.step();
    EXPECT_LT(lab.position(stray).y, 0);
}

TEST(WorldBounds, ABodyAtAnAbsurdPlaceDisturbsNothing) {
    Lab lab;
    lab.add(ground());
    lab.add(cube({1e300, -1e300, 0}));
    const Entity box = lab.add(cube({0, 1, 0}));
    lab.run(120);
    EXPECT_NEAR(lab.position(box).y, 0.5, 1e-3);
}

TEST(BadShapes, AreRefusedByTheNameOfTheirEntity) {
    const auto error_with = [](const Collider& collider, Vec3 scale = {1, 1, 1}) {
        Lab lab;
        const Entity crate =
            lab.add({.transform = {.scale = scale}, .collider = collider, .body = Body{}});
        lab.set(crate, Name{lab.world().store("crate")});
        return test::error_of([&] { lab.step(); });
    };
    const auto names_the_crate = HasSubstr(R"(entity "crate": )");
    EXPECT_THAT(error_with({.radius = 0}), names_the_crate);
    EXPECT_THAT(error_with({.shape = Shape::box, .half_extents = {1, -1, 1}}), names_the_crate);
    EXPECT_THAT(error_with({.shape = Shape::box}, {1, 0, 1}), names_the_crate);
    EXPECT_THAT(error_with({.shape = Shape::hull}), names_the_crate);
}

} // namespace
} // namespace orrery::physics
