// The scenes of the physics benchmark, and the routine that judges them.
#include "ours.hpp"
#include "overlap.hpp"

#include "support/test_engine.hpp"

#include <gmock/gmock.h>

#include <numbers>

namespace orrery::bench {
namespace {

using std::numbers::sqrt2;

constexpr layouts::Solid box;
constexpr layouts::Solid sphere{.radius = 0.5F};
constexpr float sine = 0.38268343F; // Of half of 45 degrees.
constexpr float cosine = 0.92387953F;

double depth(const layouts::Solid& a, const Pose& at_a, const layouts::Solid& b, const Pose& at_b) {
    return measure_overlap({.bodies = {a, b}}, std::array{at_a, at_b}).deepest;
}

TEST(BenchmarkOverlap, AgreesWithGeometryForEachPairOfShapes) {
    const Quat around_x{sine, 0, 0, cosine};
    const Quat around_z{0, 0, sine, cosine};
    EXPECT_NEAR(depth(sphere, {}, sphere, {{0.3, 0.4, 0}}), 0.5, 1e-6);
    EXPECT_NEAR(depth(box, {}, sphere, {{0.8, 0.8, 0}}), 0.5 - 0.3 * sqrt2, 1e-6);
    EXPECT_NEAR(depth(sphere, {{0, 0.4, 0}}, box, {}), 0.6, 1e-6);
    EXPECT_NEAR(depth(box, {}, box, {{0, 1.1, 0}, around_z}), 0.5 + sqrt2 / 2 - 1.1, 1e-6);
    EXPECT_NEAR(depth(box, {{}, around_x}, box, {{0, 1.4, 0}, around_z}), sqrt2 - 1.4, 1e-6);
    EXPECT_EQ(depth(box, {{}, around_x}, box, {{0, 1.42, 0}, around_z}), 0);
}

TEST(BenchmarkOverlap, AveragesOnlyThePairsWithABodyThatOverlap) {
    const layouts::Layout layout{.statics = layouts::pit(10, 10, 5), .bodies = {box, sphere, box}};
    const Overlap overlap = measure_overlap(
        layout, std::array{Pose{{0, 0.49, 0}}, Pose{{3, 0.47, 0}}, Pose{{6, 2, 0}}});
    EXPECT_NEAR(overlap.deepest, 0.03, 1e-6);
    EXPECT_NEAR(overlap.mean, 0.02, 1e-6);
}

TEST(BenchmarkScenes, StartWithTheBodiesThatThePeersAreGiven) {
    for (const auto& [scene, layout, count] : {std::tuple{"pyramid", layouts::pyramid(), 1240U},
                                               std::tuple{"pile", layouts::pile(), 4000U},
                                               std::tuple{"rain", layouts::rain(), 10000U}}) {
        const std::vector<Pose> poses = Ours(scene).poses();
        ASSERT_EQ(poses.size(), count) << scene;
        EXPECT_TRUE(std::ranges::equal(poses, layout.bodies,
                                       [](const Pose& pose, const auto& body) {
                                           return pose.position == widen(body.position);
                                       }))
            << scene;
    }
}

TEST(BenchmarkScenes, StartClearOfEachOtherAtAnySize) {
    const layouts::Grid grid{3, 7, 4};
    EXPECT_EQ(Ours("pile", sized(grid)).poses().size(), 84);
    EXPECT_EQ(measure_overlap(layouts::pile(grid), Ours("pile", sized(grid)).poses()).deepest, 0);
    EXPECT_EQ(measure_overlap(layouts::rain(grid), Ours("rain", sized(grid)).poses()).deepest, 0);
}

TEST(BenchmarkScenes, RefuseMoreThanAMillionBodies) {
    EXPECT_THAT(test::error_of([] { const Ours ours("pile", sized({1000, 1000, 2})); }),
                testing::HasSubstr("at most 1,000,000"));
}

} // namespace
} // namespace orrery::bench
