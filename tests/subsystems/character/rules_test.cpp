// Determinism, rest and bad input.
#include "../physics/draws.hpp"
#include "course.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>
#include <vector>

namespace orrery::character {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// Characters walk in from a ring, over a step, to a crate on a turntable.
std::string crowd(int count, DVec3 origin = {}) {
    std::string scene = level_floor(origin) + box("", origin, {4, 0.15, 4}) +
                        box("", origin, {2, 0.3, 2}, driven({}, {0, 0.5, 0})) +
                        box("", origin + DVec3{0, 0.8, 0}, {0.5, 0.5, 0.5}, "body.mass = 20");
    for (int i = 0; i < count; ++i) {
        const DVec3 out{std::cos(2 * ORR_PI * i / count), 0, std::sin(2 * ORR_PI * i / count)};
        scene += walker(i == 0 ? "hero" : "", origin + out * 6,
                        fmt::format("walk = [{}, 0, {}]", -3 * out.x, -3 * out.z));
    }
    return scene;
}

TEST(Determinism, ThreadsRewindsAndDroppedDataGiveOneHash) {
    Course plain(crowd(20));
    std::vector<std::uint64_t> hashes;
    for (int tick = 0; tick < 300; ++tick) {
        plain.step();
        hashes.push_back(plain.hash());
    }
    EXPECT_NEAR(plain.at().y, 0.3 + stature, 0.01);

    EngineOptions options = test::options_for(crowd(20));
    options.threads = 4;
    Course troubled(std::move(options));
    troubled.control().set_checks(ORR_CHECK_FINITE | ORR_CHECK_POINTERS);
    for (const std::uint64_t hash : hashes) {
        const Engine::Snapshot before = troubled.snapshot();
        troubled.run(2);
        troubled.restore(before);
        troubled.drop_derived();
        troubled.step();
        ASSERT_EQ(troubled.hash(), hash);
    }
}

TEST(Distance, Of20KilometresFromTheOriginChangesNothing) {
    const DVec3 far{20000, 300, -20000};
    Course here(crowd(1));
    Course there(crowd(1, far));
    for (int tick = 0; tick < 300; ++tick) {
        here.step();
        there.step();
        ASSERT_LT(length(there.at() - far - here.at()), 1e-4) << tick;
    }
    EXPECT_LT(here.at().x, 1);
}

TEST(Rest, OnTheFlatASlopeAnEdgeOrACrateWritesNothing) {
    for (const std::string& ground :
         {level_floor(), slope(30), box("", {1.2, -1, 0}, {1, 1, 1}),
          level_floor({0, -1, 0}) + box("", {0, -0.5, 0}, {0.5, 0.5, 0.5}, "body.mass = 30")}) {
        Course course(ground + hero({0, 0.2, 0}));
        course.run(240);
        const std::uint64_t cursor = course.world().change_cursor();
        EXPECT_EQ(course.run(10).ticks_in_air, 0);

        int runs = 0;
        const auto count = [&](orr_run) { ++runs; };
        Read<Character>(course.world()).changed_since(cursor, count);
        Read<Transform>(course.world()).changed_since(cursor, count);
        Read<Velocity>(course.world()).changed_since(cursor, count);
        EXPECT_EQ(runs, 0) << ground;
    }
}

/// By brute force along the capsule's axis.
double gap_to_boxes(const Course& course) {
    const DVec3 centre = course.at();
    double least = 1;
    Read<Collider>(course.world()).each([&](std::uint32_t slot, const Collider& collider) {
        const Transform pose = *Read<Transform>(course.world()).at(slot);
        const Vec3 half = collider.half_extents;
        if (collider.shape != Shape::box || length(centre - pose.position) > length(half) + 1) {
            return;
        }
        for (int i = -6; i <= 6; ++i) {
            const DVec3 p =
                inverse(pose.rotation) * (centre + DVec3{0, i / 10.0, 0} - pose.position);
            const DVec3 outside{std::max(std::abs(p.x) - half.x, 0.0),
                                std::max(std::abs(p.y) - half.y, 0.0),
                                std::max(std::abs(p.z) - half.z, 0.0)};
            least = std::min(least, length(outside) - 0.3);
        }
    });
    return least;
}

std::string rubble(physics::Draws& draws) {
    std::string scene = level_floor();
    for (int i = 0; i < 40; ++i) {
        const DVec3 place = widen(draws.vector(-5, 5) * Vec3{1, 0.2F, 1});
        const DVec3 half = widen(draws.vector(0.1F, 1));
        scene += box("", place, half, "", widen(draws.vector(-180, 180)));
    }
    return scene;
}

TEST(Rubble, IsNeverEnteredAndLetsItComeToRest) {
    for (std::uint32_t seed = 0; seed < test::fuzz_operations(4); ++seed) {
        physics::Draws draws(seed);
        Course course(rubble(draws) + hero({0, 3, 0}));
        for (int leg = 0; leg < 10; ++leg) {
            SCOPED_TRACE(fmt::format("seed {}, leg {}", seed, leg));
            const DVec3 wanted = widen(draws.vector(-5, 5)) - course.at();
            course.walk(wanted.x, wanted.z);
            course.set(draws.below(3) == 0 ? "hero/character.jump=true"
                                           : "hero/character.jump=false");
            for (int tick = 0; tick < 100; ++tick) {
                ASSERT_LT(course.run(1).path, 0.6);
                ASSERT_GT(gap_to_boxes(course), 0.002) << tick;
            }
            course.walk(0);
            course.run(240);
            const Trace rest = course.run(10);
            EXPECT_EQ(rest.path, 0);
            EXPECT_EQ(rest.ticks_in_air, 0);
        }
    }
}

TEST(Rubble, HoldsItWithoutJitter) {
    int stops = 0;
    for (std::uint32_t seed = 0; seed < test::fuzz_operations(4); ++seed) {
        physics::Draws draws(seed);
        Course course(rubble(draws) + hero({0, 3, 0}));
        for (int leg = 0; leg < 10; ++leg) {
            const DVec3 wanted = normalize(widen(draws.vector(-3, 3)) - course.at()) * 3;
            course.walk(wanted.x, wanted.z);
            course.run(240);
            if (const Trace held = course.run(60); length(held.moved) < 0.02) {
                ++stops;
                EXPECT_LT(held.path - length(held.moved), 0.01) << seed << ' ' << leg;
            }
        }
    }
    EXPECT_GT(stops, 5);
}

TEST(Placement, InsideTheFloorIsMendedWithoutAJump) {
    Course course(level_floor() + hero({0, -0.9, 0}));
    EXPECT_LT(course.run(120).highest, 1e-3);
    EXPECT_NEAR(course.at().y, stature, 1e-3);
}

TEST(Placement, UpsideDownWalksOnACeiling) {
    Course course("settings.physics.gravity = [0, 9.81, 0]\n" + box("", {0, 3, 0}, {9, 1, 9}) +
                  entity("hero", {}, "character.walk = [1, 0, 0]", {180, 0, 0}));
    course.run(120);
    EXPECT_EQ(course.run(120).ticks_in_air, 0);
    EXPECT_NEAR(course.at().y, 2 - stature, 1e-3);
    EXPECT_NEAR(course.state().velocity.x, 1, 1e-4);
}

TEST(BadInput, IsAnErrorThatNamesTheEntity) {
    const auto error = [](const std::string& rest) {
        return test::error_of([&] { Course(level_floor() + hero() + rest).run(1); });
    };
    EXPECT_THAT(error("collider.shape = 'box'"), AllOf(HasSubstr("hero"), HasSubstr("capsule")));
    EXPECT_THAT(error("collider = { shape = 'capsule', sensor = true }"),
                AllOf(HasSubstr("hero"), HasSubstr("sensor")));
    EXPECT_THAT(error("body = {}"), AllOf(HasSubstr("hero"), HasSubstr("dynamic")));
    EXPECT_THAT(error("parent = 'floor'"), AllOf(HasSubstr("hero"), HasSubstr("parent")));
    EXPECT_THAT(test::error_of([] { Course(hero({}, "steepest_slope = 45")).run(1); }),
                AllOf(HasSubstr("hero"), HasSubstr("steepest_slope")));
}

TEST(BadInput, FromGameCodeIsAnErrorOrIsLimited) {
    Course course(level_floor() + box("", {9, 0, 0}, {1, 9, 9}) + hero());
    course.control().set_checks(0);
    const auto want = [&](float speed) {
        test::edit(course, [&, rows = Write<Character>(course.world())] {
            Character& character = *rows.edit(course.world().find("hero"));
            character.walk.x = speed;
            character.acceleration = 1e30F;
        });
        course.run(5);
    };
    want(1e30F);
    EXPECT_NEAR(course.at().x, 8 - girth, 1e-3);
    EXPECT_THAT(test::error_of([&] { want(std::numeric_limits<float>::quiet_NaN()); }),
                AllOf(HasSubstr("hero"), HasSubstr("NaN")));
}

} // namespace
} // namespace orrery::character
