#include "draws.hpp"
#include "lab.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <utility>
#include <vector>

namespace orrery::physics {
namespace {

using Kinds = std::vector<ContactKind>;
using enum ContactKind;

std::vector<ContactEvent> events_during(Lab& lab, std::uint32_t ticks) {
    std::vector<ContactEvent> events;
    for (std::uint32_t tick = 0; tick < ticks; ++tick) {
        lab.step();
        lab.table<ContactEvent>().each(
            [&](std::uint32_t, const ContactEvent& event) { events.push_back(event); });
    }
    return events;
}

Kinds kinds_of(const std::vector<ContactEvent>& events) {
    Kinds kinds;
    for (const ContactEvent& event : events) {
        kinds.push_back(event.kind);
    }
    return kinds;
}

Thing sensor(DVec3 position, Vec3 half_extents) {
    Thing thing = slab(position, half_extents);
    thing.collider->sensor = true;
    return thing;
}

TEST(Events, ABounceBeginsHitsAndEndsWithThePointNormalAndImpulseOfTheFormula) {
    Lab lab(weightless());
    const Entity floor = lab.add(ground());
    const Entity box = lab.add(with_material(cube({3, 1, 4}, {0, -5, 0}), 0, 0.6F));
    const std::vector events = events_during(lab, 60);
    ASSERT_EQ(kinds_of(events), (Kinds{begin, hit, end}));

    const ContactEvent& blow = events[1];
    EXPECT_EQ(blow.a, floor);
    EXPECT_EQ(blow.b, box);
    EXPECT_LT(length(blow.point - DVec3{3, 0, 4}), 1e-3);
    EXPECT_LT(length(blow.normal - up), 1e-5F);
    EXPECT_NEAR(blow.speed, 5, 1e-3);
    EXPECT_NEAR(blow.impulse, 1000 * 5 * 1.6, 10);
}

TEST(Events, ADeadLandingIsOneHitWithAllItsImpulseWhereverInATickItFalls) {
    for (int step = 0; step < 10; ++step) {
        Lab lab(weightless());
        lab.add(ground());
        lab.add(cube({0, 1 + 0.009 * step, 0}, {0, -10, 0}));
        const std::vector events = events_during(lab, 30);
        ASSERT_EQ(std::ranges::count(events, hit, &ContactEvent::kind), 1) << step;
        EXPECT_NEAR(std::ranges::find(events, hit, &ContactEvent::kind)->impulse, 1000 * 10, 300)
            << step;
    }
}

TEST(Events, AGentleLandingBeginsOnceAndSleepEndsNothing) {
    Lab lab;
    lab.add(ground());
    lab.add(cube({0, 0.51, 0}));
    EXPECT_EQ(kinds_of(events_during(lab, 300)), Kinds{begin});
}

TEST(Events, ANearMissIsNoTouch) {
    Lab lab(weightless());
    lab.add(ground());
    lab.add(ball({0, 0.51, 0}, {3, 0, 0}));
    EXPECT_EQ(kinds_of(events_during(lab, 60)), Kinds{});
}

TEST(Events, ADespawnEndsTheContactAndNamesTheDeadPartAndItsBody) {
    Lab lab;
    lab.add(ground());
    const Entity body = lab.add({.transform = {{0, 0.5, 0}}, .body = Body{}});
    const Entity part = lab.add(part_of(body, cube({})));
    lab.run(120);
    lab.despawn(body);
    const std::vector events = events_during(lab, 5);
    ASSERT_EQ(kinds_of(events), Kinds{end});
    EXPECT_EQ(events[0].b, part);
    EXPECT_EQ(events[0].body_b, body);
}

TEST(Events, BeginAndEndTakeTurnsForEveryPairOfAPile) {
    Lab lab;
    lab.add(ground());
    lab.add(sensor({0, 1, 0}, {1, 0.3F, 1}));
    Draws draws(3);
    std::vector<Entity> bodies;
    for (int i = 0; i < 40; ++i) {
        const DVec3 place = widen(draws.vector(-0.5F, 0.5F)) + DVec3{0, 2 + 1.5 * i, 0};
        bodies.push_back(
            lab.add(with_material(i % 2 == 0 ? ball(place) : cube(place), 0.5F, 0.3F)));
    }

    std::map<std::pair<Entity, Entity>, bool> touching;
    const auto follow = [&](std::uint32_t ticks) {
        for (const ContactEvent& event : events_during(lab, ticks)) {
            bool& touches = touching[{event.a, event.b}];
            ASSERT_EQ(touches, event.kind != begin);
            touches = event.kind != end;
        }
    };
    follow(600);
    for (const Entity body : bodies) {
        lab.despawn(body);
    }
    follow(1);
    EXPECT_GT(touching.size(), 100U);
    for (const auto& [pair, touches] : touching) {
        EXPECT_FALSE(touches);
    }
}

TEST(Sensors, ReportWhatPassesAndDoNotSlowIt) {
    Lab lab(weightless());
    const Entity shot = lab.add(ball({-3, 0, 0}, {6, 0, 0}));
    const Entity gate = lab.add(sensor({}, {1, 1, 1}));
    EXPECT_EQ(kinds_of(events_during(lab, 29)), Kinds{});

    const std::vector events = events_during(lab, 91);
    ASSERT_EQ(kinds_of(events), (Kinds{begin, end}));
    for (const ContactEvent& event : events) {
        EXPECT_TRUE(event.sensor);
        EXPECT_EQ(event.a, gate);
        EXPECT_EQ(event.b, shot);
    }
    EXPECT_EQ(lab.velocity(shot), (Vec3{6, 0, 0}));
}

TEST(Sensors, AFloorThatBecomesOneEndsItsContactAndBeginsAnOverlap) {
    Lab lab;
    const Entity floor = lab.add(ground());
    lab.add(cube({0, 0.5, 0}));
    lab.run(120);
    lab.set(floor, *sensor({}, {100, 1, 100}).collider);
    const std::vector events = events_during(lab, 3);
    ASSERT_EQ(kinds_of(events), (Kinds{end, begin}));
    EXPECT_FALSE(events[0].sensor);
    EXPECT_TRUE(events[1].sensor);
}

TEST(Sensors, CatchABallThatCrossesWithinOneTick) {
    Lab lab(weightless());
    lab.add(sensor({20, 0, 0}, {0.005F, 1, 1}));
    lab.add(ball({}, {1000, 0, 0}));
    EXPECT_EQ(kinds_of(events_during(lab, 10)), (Kinds{begin, end}));
}

TEST(Sensors, SeeAKinematicBody) {
    Lab lab;
    lab.add(sensor({}, {1, 1, 1}));
    Thing walker = ball({-2, 0, 0}, {4, 0, 0});
    walker.body->kind = BodyKind::kinematic;
    lab.add(walker);
    EXPECT_EQ(kinds_of(events_during(lab, 120)), (Kinds{begin, end}));
}

TEST(Sensors, ThatMoveOverASleeperSeeItAndLetItSleep) {
    Lab lab;
    lab.add(ground());
    const Entity box = lab.add(cube({0, 0.5, 0}));
    lab.run(120);
    const Transform at_rest = lab.read<Transform>(box);

    Thing scanner = sensor({-2, 0.5, 0}, {0.2F, 0.2F, 0.2F});
    scanner.velocity = Velocity{{4, 0, 0}};
    lab.add(scanner);
    EXPECT_EQ(kinds_of(events_during(lab, 120)), (Kinds{begin, end}));
    EXPECT_EQ(lab.position(box), at_rest.position);
}

} // namespace
} // namespace orrery::physics
