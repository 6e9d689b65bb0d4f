// A character among things that do not move.
#include "course.hpp"
#include "support/files.hpp"

#include <orrery/heightfield.hpp>
#include <orrery/model.hpp>

#include <gtest/gtest.h>

#include <array>
#include <numeric>
#include <vector>

namespace orrery::character {
namespace {

TEST(Walking, ReachesTheWantedSpeedAtItsAcceleration) {
    Course course(level_floor() + hero({}, "acceleration = 6"));
    course.run(1);
    course.walk(3, 0);
    const Trace trace = course.run(240);
    EXPECT_NEAR(trace.moved.x, 3 * 2 - 3.0 * 3 / (2 * 6), 0.02);
    EXPECT_NEAR(trace.highest, 0, 1e-3);
    EXPECT_NEAR(trace.lowest, 0, 1e-3);
    EXPECT_EQ(trace.ticks_in_air, 0);
    EXPECT_EQ(course.state().ground, course.world().find("floor"));
    EXPECT_NEAR(course.state().velocity.x, 3, 1e-5);
}

TEST(Walking, KeepsItsLevelSpeedUpDownAndAcrossASlope) {
    for (const DVec3 wanted : {DVec3{3, 0, 0}, {-6, 0, 0}, {0, 0, 3}, {2, 0, 2}, {}}) {
        Course course(slope(30) + hero({0, 0.1, 0}));
        course.run(30);
        course.walk(wanted.x, wanted.z);
        course.run(30);
        const Trace trace = course.run(120);
        const DVec3 expected{wanted.x, wanted.x * std::tan(radians(30)), wanted.z};
        EXPECT_LT(length(trace.moved - expected), 2e-3) << wanted.x << ' ' << wanted.z;
        EXPECT_LT(length(widen(course.state().velocity) - expected), 1e-3);
        EXPECT_NEAR(course.state().ground_normal.x, -0.5, 1e-4);
        EXPECT_EQ(trace.ticks_in_air, 0);
    }
}

TEST(Walking, Climbs44DegreesAndNot46) {
    const auto climb = [](double degrees) {
        Course course(level_floor() + slope(degrees) + hero({-1, 0, 0}, "walk = [3, 0, 0]"));
        course.run(120);
        return course.run(120);
    };
    EXPECT_NEAR(climb(44).moved.y, 3 * std::tan(radians(44)), 0.01);
    const Trace steep = climb(46);
    EXPECT_LT(steep.highest, 1e-3);
    EXPECT_LT(steep.path, 1e-3);
    EXPECT_EQ(steep.ticks_in_air, 0);
}

TEST(Walking, SlidesDownASteepSlopeHoweverItStruggles) {
    Course course(slope(46) + hero({0, 0.14, 0}));
    course.run(20);
    course.walk(5);
    const double before = length(course.state().velocity);
    for (int i = 0; i < 120; ++i) {
        course.set("hero/character.jump=true");
        ASSERT_EQ(course.run(1).ticks_in_air, 1);
    }
    EXPECT_NEAR(length(course.state().velocity) - before, g * std::sin(radians(46)), 0.1);
}

TEST(Walking, StandsInTheCreaseOfTwoSteepSlopes) {
    Course course(slope(60) + box("", {-0.866, -0.5, 0}, {30, 1, 30}, "", {0, 0, -60}) +
                  hero({0.2, 2, 0}));
    course.run(240);
    const Trace trace = course.run(60);
    EXPECT_EQ(trace.ticks_in_air, 0);
    EXPECT_EQ(trace.path, 0);
    EXPECT_NEAR(course.at().y, 0.6 + girth / std::cos(radians(60)), 0.01);
}

TEST(Walking, TakesAStepJustUnderItsHeightAndNotOneJustOver) {
    for (const double most : {0.2, 0.3, 0.5}) {
        for (const DVec3 wanted : {DVec3{0.2, 0, 0}, {3, 0, 0}, {10, 0, 0}, {1, 0, 3}}) {
            const auto rise = [&](double height) {
                Course course(level_floor() + box("", {20.35, 0, 0}, {20, height, 20}) +
                              hero({}, fmt::format("step_height = {}", most)));
                course.run(1);
                course.walk(wanted.x, wanted.z);
                const Trace trace = course.run(300);
                EXPECT_EQ(trace.ticks_in_air, 0);
                return trace.highest;
            };
            SCOPED_TRACE(fmt::format("{} m at {} m/s", most, wanted.x));
            EXPECT_NEAR(rise(most - 0.01), most - 0.01, 1e-3);
            EXPECT_NEAR(rise(most + 0.01), 0, 1e-3);
        }
    }
}

TEST(Walking, GoesUpAndDownStairsAtFullSpeedWithoutLeavingThem) {
    std::string scene = level_floor();
    for (int i = 1; i <= 10; ++i) {
        scene += box("", {8, 0, 0}, {7 - 0.28 * i, 0.18 * i, 2});
    }
    Course course(scene + hero());
    for (const double speed : {2.0, -2.0, 6.0, -6.0}) {
        course.run(30);
        course.walk(speed);
        const Trace trace = course.run(static_cast<int>(6 / std::abs(speed) / dt));
        course.walk(0);
        EXPECT_NEAR(trace.moved.y, std::copysign(1.8, speed), 1e-3) << speed;
        EXPECT_NEAR(std::abs(trace.moved.x), 6 - speed * speed / 80, 0.05) << speed;
        EXPECT_EQ(trace.ticks_in_air, 0) << speed;
    }
}

TEST(Walking, FallsOffALedgeHigherThanItsSnap) {
    Course course(level_floor() + box("", {}, {1, 2, 1}) + hero({0, 2, 0}, "walk = [3, 0, 0]"));
    EXPECT_NEAR(course.run(240).ticks_in_air * dt, std::sqrt(2 * (2 - 0.2) / g), 0.04);
    EXPECT_NEAR(course.at().y, stature, 1e-3);
}

TEST(Jumping, FollowsTheFormulaUnderTheWorldsGravity) {
    for (const double gravity : {g, 3.7}) {
        Course course(fmt::format("settings.physics.gravity = [0, {}, 0]\n", -gravity) +
                      level_floor() + hero());
        course.run(1);
        course.set("hero/character.jump=true");
        const Trace trace = course.run(400);
        EXPECT_NEAR(trace.highest, 5 * 5 / (2 * gravity), 1e-3);
        EXPECT_NEAR(trace.ticks_in_air * dt, 2 * 5 / gravity, 1.5 * dt);
    }
}

TEST(Jumping, SteersByItsAirControl) {
    Course course(hero({}, "walk = [9, 0, 0], air_control = 0.1"));
    course.run(120);
    EXPECT_NEAR(course.state().velocity.x, 40 * 0.1, 1e-3);
}

TEST(Jumping, EndsAtACeiling) {
    Course course(level_floor() + box("", {0, 3.31, 0}, {5, 1, 5}) + hero());
    course.run(1);
    course.set("hero/character.jump=true");
    const Trace trace = course.run(120);
    const double rising = (5 - std::sqrt(25 - 2 * g * 0.5)) / g;
    EXPECT_NEAR(trace.highest, 0.5, 1e-3);
    EXPECT_NEAR(trace.ticks_in_air * dt, rising + std::sqrt(2 * 0.5 / g), 2 * dt);
}

TEST(Walls, LeaveItTheSpeedAlongThem) {
    Course course(level_floor() + box("", {2, 0, 0}, {1, 3, 40}) + hero({}, "walk = [3, 0, 2]"));
    course.run(120);
    const Trace trace = course.run(120);
    EXPECT_NEAR(trace.moved.z, 2, 0.01);
    EXPECT_NEAR(trace.path, trace.moved.z, 1e-4);
    EXPECT_NEAR(course.at().x, 1 - girth, 1e-3);
}

TEST(Walls, HoldItStillInCornersOfAnyAngle) {
    for (const double degrees : {10.0, 45.0, 70.0}) {
        const double s = std::sin(radians(degrees));
        const double c = std::cos(radians(degrees));
        Course course(level_floor() + box("", {s, 0, c}, {20, 3, 1}, "", {0, degrees, 0}) +
                      box("", {s, 0, -c}, {20, 3, 1}, "", {0, -degrees, 0}) +
                      hero({-4, 0, 0.1}, "walk = [4, 0, 0.5]"));
        course.run(300);
        EXPECT_LT(course.run(120).path, 1e-4) << degrees;
        EXPECT_NEAR(course.at().x, -girth / s, 5e-3) << degrees;
    }
}

TEST(Walls, OfOneCentimetreStopItAt1000MetresASecond) {
    Course course(box("", {20, 0, 0}, {0.005, 9, 9}) + hero({}, "velocity = [1000, 0, 0]"));
    course.run(10);
    EXPECT_NEAR(course.at().x, 19.995 - girth, 1e-3);
}

TEST(Walls, AndFloorsCountOnlyIfBothMasksAgree) {
    for (const std::string_view ghost :
         {"collider.layer = 2", "collider.mask = 2", "collider.sensor = true"}) {
        Course course(
            level_floor() + box("", {2, 0, 0}, {1, 3, 3}, ghost) +
            box("", {5, 0, 0}, {1, 0.1, 3}, ghost) + hero({}, "walk = [3, 0, 0]") +
            "collider = { shape = 'capsule', radius = 0.3, half_height = 0.6, mask = 1 }");
        const Trace trace = course.run(360);
        EXPECT_GT(trace.moved.x, 8.8) << ghost;
        EXPECT_LT(trace.highest, 1e-3) << ghost;
        EXPECT_EQ(trace.ticks_in_air, 0) << ghost;
    }
}

TEST(Seams, BetweenBoxesMakeNoHop) {
    std::string scene;
    for (int i = 0; i < 12; ++i) {
        scene +=
            box("", {1.0 * i, -0.5, 0}, {0.5, 0.5, 2}) + box("", {1.0 * i, 1, 1}, {0.5, 1, 0.5});
    }
    Course course(scene + hero({}, "walk = [3, 0, 1]"));
    course.run(120);
    const Trace trace = course.run(240);
    EXPECT_NEAR(trace.moved.x, 6, 0.01);
    EXPECT_LT(trace.highest - trace.lowest, 1e-4);
}

/// A floor of small triangles, and walls of them at x = 4 and z = 4.
const orr_model* load_room(const Load& load) {
    std::vector<float> positions;
    const auto tile = [&](Vec3 corner, Vec3 u, Vec3 v) {
        for (const Vec3 p :
             {corner, corner + u, corner + u + v, corner, corner + u + v, corner + v}) {
            positions.insert(positions.end(), {p.x, p.y, p.z});
        }
    };
    for (int i = 0; i < 16 * 16; ++i) {
        const int row = i / 16;
        const float a = static_cast<float>(i % 16) / 2 - 4;
        const float b = static_cast<float>(row) / 2 - 4;
        tile({a, 0, b}, {0, 0, 0.5F}, {0.5F, 0, 0});
        tile({4, a + 4, b}, {0, 0, 0.5F}, {0, 0.5F, 0});
        tile({b, a + 4, 4}, {0, 0.5F, 0}, {0.5F, 0, 0});
    }
    const auto count = static_cast<std::uint32_t>(positions.size() / 3);
    std::vector<std::uint32_t> indices(count);
    std::iota(indices.begin(), indices.end(), 0);

    orr_primitive primitive{};
    primitive.positions = load.keep(positions);
    primitive.indices = load.keep(indices);
    primitive.vertex_count = primitive.index_count = count;
    primitive.topology = ORR_TOPOLOGY_TRIANGLES;
    orr_model model{};
    model.struct_size = sizeof model;
    model.placement_count = model.mesh_count = model.primitive_count = 1;
    model.placements = load.keep(
        std::array{orr_placement{0, 0, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}});
    model.meshes = load.keep(std::array{orr_mesh{0, 1}});
    model.primitives = load.keep(std::array{primitive});
    return load.keep(std::array{model});
}

double hill_height(double x, double z) {
    return std::sin(x / 2) * std::cos(z / 3);
}

/// It has a corner every half metre from -16 to 16.
const orr_heightfield* load_hills(const Load& load) {
    std::vector<float> heights;
    for (int row = -32; row <= 32; ++row) {
        for (int column = -32; column <= 32; ++column) {
            heights.push_back(static_cast<float>(hill_height(column / 2.0, row / 2.0)));
        }
    }
    return load.keep(
        std::array{orr_heightfield{sizeof(orr_heightfield), 65, 65, 0, load.keep(heights)}});
}

class Triangles : public testing::Test {
protected:
    EngineOptions options(const std::string& scene) {
        folder_.write("a.room", "room");
        folder_.write("a.hills", "hills");
        EngineOptions options = loaders_.in(test::options_for(scene));
        options.asset_folders = {folder_.path()};
        return options;
    }

private:
    test::TemporaryFolder folder_;
    test::InlineModule loaders_{"loaders", [](orrery::Setup& setup) {
                                    setup.resources().add_loader<load_room>(".room");
                                    setup.resources().add_loader<load_hills>(".hills");
                                }};
};

TEST_F(Triangles, OfAMeshMakeNoHopAndHoldItStillInACorner) {
    Course course(options(entity("", {}, "collider = { shape = 'mesh', file = 'a.room' }") +
                          hero({0, 0, -3.5}, "walk = [3, 0, 2]")));
    course.run(30);
    const Trace trace = course.run(330);
    EXPECT_NEAR(trace.moved.z, 2 * 330 * dt, 0.03);
    EXPECT_LT(trace.highest - trace.lowest, 1e-4);
    EXPECT_EQ(trace.ticks_in_air, 0);

    course.run(120);
    EXPECT_LT(course.run(120).path, 1e-4);
    EXPECT_LT(length(course.at() - DVec3{4 - girth, stature, 4 - girth}), 1e-3);
}

TEST_F(Triangles, OfAHeightFieldAreFollowedAtFullSpeed) {
    Course course(options(
        entity(
            "", {},
            "collider = { shape = 'heightfield', file = 'a.hills', half_extents = [16, 1, 16] }") +
        hero({-14, 1, -9})));
    course.run(120);
    course.walk(6, 4);
    course.run(30);
    for (int i = 0; i < 450; ++i) {
        const Trace trace = course.run(1);
        const DVec3 place = course.at();
        ASSERT_EQ(trace.ticks_in_air, 0);
        ASSERT_NEAR(trace.moved.x, 6 * dt, 1e-4);
        ASSERT_NEAR(trace.moved.z, 4 * dt, 1e-4);

        // On the steepest part, the round end holds the capsule 3.6 cm above the point below it.
        ASSERT_NEAR(place.y - stature, hill_height(place.x, place.z) + 0.018, 0.03);
    }
}

} // namespace
} // namespace orrery::character
