#include "rig.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace orrery::physics {
namespace {

#define EXPECT_WITHIN_2_PERCENT(value, wanted) EXPECT_NEAR(value, wanted, 0.02 * std::abs(wanted))

/// The mean time between the first four rises of `signal` through zero.
double period_of(Rig& rig, const std::function<double()>& signal) {
    std::vector<double> rises;
    rig.step();
    for (int tick = 0; tick < 2000 && rises.size() < 4; ++tick) {
        const double before = signal();
        rig.step();
        if (before < 0 && signal() >= 0) {
            rises.push_back(tick + before / (before - signal()));
        }
    }
    return rises.size() == 4 ? (rises.back() - rises.front()) / 3 / 120 : 0;
}

/// 20 kg and a metre wide, on an upright hinge at its edge. Its inertia there is `door_inertia`.
Entity hang_door(Rig& rig, Joint hinge) {
    hinge.kind = JointKind::hinge;
    hinge.body = rig.add(bar({0.5, 0, 0}, {0.5F, 1, 0.02F}, 20));
    hinge.anchor = {-0.5, 0.8, 0};
    return rig.join(hinge);
}
constexpr double door_inertia = 20 * (1 / 3.0 + 0.02 * 0.02 / 3);

TEST(Pendulum, OfASmallBobHasThePeriodOfItsLength) {
    for (const Plane plane : {Plane::none, Plane::xy}) {
        for (const JointKind kind : {JointKind::ball, JointKind::hinge, JointKind::distance}) {
            Rig rig;
            Thing thing = bead({0, -2, 0}, 1, {0.4F, 0, 0});
            thing.body->plane = plane;
            const Entity bob = rig.add(thing);
            const DVec3 anchor{0, kind == JointKind::distance ? 0.0 : 2.0, 0};
            rig.join({.kind = kind, .body = bob, .anchor = anchor, .axis = along_z});
            EXPECT_WITHIN_2_PERCENT(period_of(rig, [&] { return rig.position(bob).x; }),
                                    2 * pi * std::sqrt(2 / g));
            EXPECT_NEAR(length(rig.position(bob)), 2, 1e-3);
        }
    }
}

TEST(Pendulum, OfARodHasThePeriodOfItsInertia) {
    Rig rig;
    Thing rod = bar({0, -0.5, 0}, {0.01F, 0.5F, 0.01F}, 3);
    rod.velocity = {{0.15F, 0, 0}, {0, 0, 0.3F}};
    const Entity hinge = rig.join(
        {.kind = JointKind::hinge, .body = rig.add(rod), .anchor = {0, 0.5, 0}, .axis = along_z});
    EXPECT_WITHIN_2_PERCENT(period_of(rig, [&] { return rig.state(hinge).position; }),
                            2 * pi * std::sqrt(2 / (3 * g)));
}

TEST(Spring, RingsAtItsFrequencyAroundItsTarget) {
    for (const JointKind kind : {JointKind::hinge, JointKind::slider, JointKind::distance}) {
        Rig rig(weightless());
        const Entity joint = rig.join({.kind = kind,
                                       .body = rig.add(bar({0.5, 0, 0}, {0.5F, 0.2F, 0.1F}, 7)),
                                       .anchor = {-0.5, 0, 0},
                                       .base_anchor = {-0.3, 0, 0},
                                       .spring = {.frequency = 2, .target = 0.4F}});
        EXPECT_WITHIN_2_PERCENT(period_of(rig, [&] { return rig.state(joint).position - 0.4; }),
                                0.5);
    }
}

TEST(Spring, OvershootsAsItsDampingRatioSays) {
    Rig rig;
    const Entity hinge = hang_door(rig, {.spring = {1, 0.3F, 1}});
    float farthest = 0;
    for (int tick = 0; tick < 120; ++tick) {
        rig.step();
        farthest = std::max(farthest, rig.state(hinge).position);
    }
    EXPECT_WITHIN_2_PERCENT(farthest - 1, std::exp(-pi * 0.3 / std::sqrt(1 - 0.3 * 0.3)));
}

TEST(Motor, GathersSpeedByItsTorqueAndThenKeepsItsSpeed) {
    Rig rig;
    const Entity hinge = hang_door(rig, {.motor = {3, 10}});
    const Entity door = rig.read<Joint>(hinge).body;
    rig.run(120);
    EXPECT_WITHIN_2_PERCENT(rig.read<Velocity>(door).angular.y, 10 / door_inertia);

    rig.run(240);
    const float before = rig.state(hinge).position;
    rig.run(600);
    EXPECT_WITHIN_2_PERCENT(rig.read<Velocity>(door).angular.y, 3);
    EXPECT_WITHIN_2_PERCENT(rig.state(hinge).speed, 3);
    EXPECT_WITHIN_2_PERCENT(rig.state(hinge).position - before, 15);
    EXPECT_WITHIN_2_PERCENT(rig.state(hinge).force.y, 20 * g);
}

TEST(Motor, StallsWhereTheLoadMatchesItsTorque) {
    Rig rig;
    const Entity weight = rig.add(bead({0, -1, 0}, 2));
    const Entity hinge = rig.join({.kind = JointKind::hinge,
                                   .body = weight,
                                   .anchor = {0, 1, 0},
                                   .axis = along_z,
                                   .motor = {0.05F, g}});
    rig.run(1800);
    EXPECT_WITHIN_2_PERCENT(rig.position(weight).x, 0.5);
    EXPECT_WITHIN_2_PERCENT(rig.state(hinge).motor_force, g);
    EXPECT_WITHIN_2_PERCENT(rig.state(hinge).torque.z, g);
    EXPECT_FALSE(rig.asleep(weight));
}

TEST(Motor, LiftsAlongASliderOrAWinchUntilTheLimit) {
    for (const JointKind kind : {JointKind::slider, JointKind::distance}) {
        Rig rig;
        const Entity load = rig.add(bead({}, 5));
        const Entity joint = rig.join({.kind = kind,
                                       .body = load,
                                       .base_anchor = {0, -0.1, 0},
                                       .limits = {.upper = 2},
                                       .motor = {1, 100}});
        rig.run(120);
        EXPECT_WITHIN_2_PERCENT(rig.velocity(load).y, 1);
        EXPECT_WITHIN_2_PERCENT(rig.state(joint).motor_force, 5 * g);
        rig.run(240);
        EXPECT_NEAR(rig.state(joint).position, 2, 1e-3);
    }
}

TEST(Motor, OfABallIsFrictionOfThatTorque) {
    Rig rig(weightless());
    Thing thing = ball({});
    thing.body->mass = 10;
    thing.velocity->angular = {3, 0, 4};
    const Entity globe = rig.add(thing);
    rig.join({.body = globe, .motor = {.max_force = 2}});
    rig.run(120);
    EXPECT_WITHIN_2_PERCENT(length(rig.read<Velocity>(globe).angular), 5 - 2 / (0.4 * 10 * 0.25));
    rig.run(300);
    EXPECT_TRUE(rig.asleep(globe));
}

TEST(Limits, StopASlammedDoorAtEitherEnd) {
    for (const float push : {-500.0F, 500.0F}) {
        Rig rig;
        const Entity hinge = hang_door(rig, {.limits = {-0.5F, 4}});
        rig.set(rig.read<Joint>(hinge).body, Force{.torque = {0, push, 0}});
        for (int tick = 0; tick < 120; ++tick) {
            rig.step();
            ASSERT_GT(rig.state(hinge).position, -0.51);
            ASSERT_LT(rig.state(hinge).position, 4.01);
        }
        EXPECT_NEAR(rig.state(hinge).position, push < 0 ? -0.5 : 4, 1e-3);
        EXPECT_WITHIN_2_PERCENT(rig.state(hinge).torque.y, -push);
    }
}

TEST(Limits, KeepABallInItsConeAndItsTwist) {
    Rig rig;
    const Entity arm = rig.add(bar({0.5, 0, 0}, {0.5F, 0.1F, 0.1F}, 4));
    const Entity joint = rig.join(
        {.body = arm, .anchor = {-0.5, 0, 0}, .axis = right, .limits = {-0.2F, 0.3F, 0.6F}});
    rig.run(120);
    EXPECT_WITHIN_2_PERCENT(rig.position(arm).y, -0.5 * std::sin(0.6));

    rig.set(arm, Body{.mass = 4, .angular_damping = 20});
    rig.set(arm, Force{.torque = {1, 0, 0}});
    rig.run(360);
    EXPECT_WITHIN_2_PERCENT(rig.state(joint).position, 0.3);
    EXPECT_WITHIN_2_PERCENT(rig.state(joint).swing, 0.6);
}

TEST(Limits, LetARopeFallFreelyUntilItIsTaut) {
    Rig rig;
    const Entity weight = rig.add(bead({0, -1, 0}, 3));
    const Entity rope =
        rig.join({.kind = JointKind::distance, .body = weight, .limits = {.upper = 4}});
    rig.run(60);
    EXPECT_WITHIN_2_PERCENT(rig.velocity(weight).y, -g / 2);
    rig.run(120);
    EXPECT_NEAR(rig.position(weight).y, -4, 1e-3);
    EXPECT_WITHIN_2_PERCENT(rig.state(rope).force.y, 3 * g);
}

TEST(Slider, OnASlopeGainsSpeedByItsSine) {
    for (const Plane plane : {Plane::none, Plane::xy}) {
        Rig rig;
        Thing thing = cube({});
        thing.body->plane = plane;
        const Entity cart = rig.add(thing);
        rig.join(
            {.kind = JointKind::slider, .body = cart, .anchor = {1, 1, 0}, .axis = {-4, -3, 0}});
        rig.run(120);
        EXPECT_WITHIN_2_PERCENT(rig.velocity(cart).x, -0.8 * 0.6 * g);
        EXPECT_WITHIN_2_PERCENT(rig.velocity(cart).y, -0.6 * 0.6 * g);
        EXPECT_NEAR(rig.read<Transform>(cart).rotation.z, 0, 1e-3);
    }
}

TEST(Fixed, CarriesTheWeightAndMomentOfACantilever) {
    Rig rig({.settings = {.sleep = false}});
    Entity last = rig.add(slab({-0.5, 0, 0}, {0.5F, 1, 1}));
    std::vector<Entity> welds;
    for (int i = 0; i < 3; ++i) {
        const Entity beam = rig.add(bar({i + 0.5, 0, 0}, {0.5F, 0.1F, 0.1F}, 10));
        welds.push_back(rig.join(
            {.kind = JointKind::fixed, .body = beam, .base = last, .anchor = {-0.5, 0, 0}}));
        last = beam;
    }
    rig.run(360);
    EXPECT_WITHIN_2_PERCENT(rig.state(welds[0]).force.y, 30 * g);
    EXPECT_WITHIN_2_PERCENT(rig.state(welds[0]).torque.z, 30 * g * 1.5);
    EXPECT_NEAR(rig.position(last).y, 0, 0.005);
}

TEST(Momentum, IsKeptThroughEveryKind) {
    for (const JointKind kind : {JointKind::ball, JointKind::hinge, JointKind::slider,
                                 JointKind::distance, JointKind::fixed}) {
        Rig rig(weightless());
        Thing light = ball({}, {1, 2, 3});
        Thing heavy = ball({2, 0, 0});
        light.body->mass = 1;
        heavy.body->mass = 3;
        const Entity a = rig.add(light);
        const Entity b = rig.add(heavy);
        rig.join({.kind = kind, .body = a, .base = b, .anchor = {1, 0, 0}});
        rig.run(240);

        const auto moment = [&](Entity body) {
            return cross(narrow(rig.position(body)) - Vec3{2, 0, 0}, rig.velocity(body)) +
                   rig.read<Velocity>(body).angular * 0.1F;
        };
        const Vec3 first = cross(Vec3{-2, 0, 0}, Vec3{1, 2, 3});
        EXPECT_GT(length(rig.velocity(b)), 0.1);
        EXPECT_LT(length(rig.velocity(a) + rig.velocity(b) * 3 - Vec3{1, 2, 3}), 1e-3);
        EXPECT_LT(length(moment(a) + moment(b) * 3 - first), 0.02 * length(first));
    }
}

TEST(Chain, NeverGainsEnergyAsItSwings) {
    Rig rig;
    const std::vector links = rig.add_chain({}, 10, true);
    const Vec3 inertia = Vec3{0.0018F, 0.016525F, 0.016525F} / 3;
    const double first = 10 * g * 1.25; // Above that of the chain at rest.
    double fastest = 0;
    for (int tick = 0; tick < 1200; ++tick) {
        rig.step();
        double energy = first;
        for (const Entity link : links) {
            const auto [linear, angular] = rig.read<Velocity>(link);
            const Vec3 spin = inverse(rig.read<Transform>(link).rotation) * angular;
            energy +=
                g * rig.position(link).y + (dot(linear, linear) + dot(spin, spin * inertia)) / 2;
            fastest = std::max<double>(fastest, length(linear));
        }
        ASSERT_LT(energy, 1.01 * first) << "at tick " << tick;
    }
    EXPECT_GT(fastest, 5);
}

/// The most that the gaps between 20 links add up to, as a share of the chain's length.
double stretch_with_end(float kilograms, bool level) {
    Rig rig;
    const std::vector links = rig.add_chain({}, 20, level);
    const DVec3 half = level ? DVec3{0.125, 0, 0} : DVec3{0, -0.125, 0};
    Thing weight = ball(half * 44.0);
    weight.body->mass = kilograms;
    rig.join({.body = rig.add(weight), .base = links.back(), .anchor = half * -4.0});

    double most = 0;
    for (int tick = 0; tick < 600; ++tick) {
        rig.step();
        double gaps = 0;
        DVec3 end;
        for (const Entity link : links) {
            const auto pose = rig.read<Transform>(link);
            gaps += length(pose.position - pose.rotation * half - end);
            end = pose.position + pose.rotation * half;
        }
        most = std::max(most, gaps / 5);
    }
    testing::Test::RecordProperty(level ? "swinging" : "hanging", std::to_string(most));
    return most;
}

TEST(Chain, OfTwentyLinksHoldsAnEndFiftyTimesAsHeavy) {
    EXPECT_LT(stretch_with_end(50, false), 0.02);
    EXPECT_LT(stretch_with_end(50, true), 0.04);
}

TEST(Chain, WithAHeavyEndStopsBouncingAndSleeps) {
    for (const float kilograms : {10.0F, 30.0F, 100.0F, 200.0F}) {
        Rig rig;
        const Entity last = rig.add_chain({}, 20, false).back();
        const Entity weight = rig.add(bar({0, -5.5, 0}, {0.5F, 0.5F, 0.5F}, kilograms));
        rig.join({.body = weight, .base = last, .anchor = {0, 0.5, 0}});
        rig.run(1200);
        EXPECT_TRUE(rig.asleep(weight)) << "with " << kilograms << " kg";
    }
}

TEST(Chain, SwingsTwentyKilometresFromTheOriginAsItDoesThere) {
    const auto tip_from = [](DVec3 origin) {
        Rig rig;
        const Entity tip = rig.add_chain(origin, 5, true).back();
        rig.run(120);
        return rig.position(tip) - origin;
    };
    EXPECT_LT(length(tip_from({20000, 20000, -20000}) - tip_from({})), 1e-3);
}

} // namespace
} // namespace orrery::physics
