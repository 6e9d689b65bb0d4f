// The built-in scene "door".
#include "course.hpp"
#include "support/files.hpp"

#include "engine/module_search.hpp"

#include <gtest/gtest.h>

namespace orrery::character {
namespace {

/// From the hero's capsule to the door, as seen from above.
double gap_to_door(const Course& course) {
    const auto door = course.read<Transform>("door");
    const Vec3 half = course.read<Collider>("door").half_extents;
    const DVec3 hero = inverse(door.rotation) * (course.at() - door.position);
    return std::hypot(std::max(std::abs(hero.x) - half.x, 0.0),
                      std::max(std::abs(hero.z) - half.z, 0.0)) -
           0.3;
}

double door_angle(const Course& course) {
    return 2 * std::asin(-course.read<Transform>("door").rotation.y);
}

TEST(Door, StopsAgainstTheCharacterAndClosesOnceItHasLeft) {
    Course course(read_file(find_scene("door")));
    const Trace approach = course.run(540);
    EXPECT_NEAR(approach.highest, 0.54, 2e-3);
    EXPECT_EQ(approach.ticks_in_air, 0);
    EXPECT_GT(course.at("crate").x, 3);
    EXPECT_LT(length(course.at() - DVec3{3, stature, -2}), 0.2);
    EXPECT_NEAR(door_angle(course), 1.6, 0.02);

    for (int tick = 540; tick < 700; ++tick) {
        ASSERT_EQ(course.run(1).path, 0);
        ASSERT_GT(gap_to_door(course), -0.005) << tick;
    }
    const double stopped = door_angle(course);
    EXPECT_GT(stopped, 0.3);
    for (int tick = 700; tick < 779; ++tick) {
        ASSERT_EQ(course.run(1).path, 0);
        ASSERT_NEAR(gap_to_door(course), 0, 0.005) << tick;
        ASSERT_NEAR(door_angle(course), stopped, 1e-4) << tick;
    }

    course.run(180);
    EXPECT_NEAR(door_angle(course), 0, 0.01);
}

TEST(Door, OnAFreeHingeIsPushedOpen) {
    Course course(
        level_floor() + box("door", {0, 1.1, 0}, {0.6, 1, 0.04}, "body.mass = 30") +
        entity("", {}, "joint = { kind = 'hinge', body = 'door', anchor = [0.6, 0, 0] }") +
        hero({0, 0, 1}, "walk = [0, 0, -2]"));
    for (int tick = 0; tick < 240; ++tick) {
        course.step();
        ASSERT_GT(gap_to_door(course), -0.005) << tick;
    }
    EXPECT_LT(course.at().z, -2.5);
}

TEST(Door, ThatIsKinematicShovesTheCharacterOutOfItsWay) {
    Course course(level_floor() + box("door", {0, 1, 0}, {1.5, 1, 0.04}, driven({}, {0, -1, 0})) +
                  hero({1, 0, 0.6}));
    for (int tick = 0; tick < 360; ++tick) {
        ASSERT_LT(course.run(1).path, 2 * dt);
        ASSERT_GT(gap_to_door(course), 0) << tick;
    }
    EXPECT_GT(std::hypot(course.at().x, course.at().z), 1.5);
}

} // namespace
} // namespace orrery::character
