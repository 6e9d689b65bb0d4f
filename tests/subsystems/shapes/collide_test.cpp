// Contacts whose answer is known.
#include "workshop.hpp"

#include <gtest/gtest.h>

#include <set>

namespace orrery::physics {
namespace {

constexpr Vec3 half_cube{0.5F, 0.5F, 0.5F};

class Collide : public testing::Test {
protected:
    Workshop shop;
    Geometry hull_cube = shop.from_points(Shape::hull, box_corners(half_cube));
    std::array<Geometry, 2> cubes{box(half_cube), hull_cube};
};

/// An empty manifold if there is none.
Manifold only(const Posed& a, const Posed& b, const Encounter& encounter) {
    const std::vector manifolds = manifolds_of(a, b, encounter);
    EXPECT_LE(manifolds.size(), 1U);
    return manifolds.empty() ? Manifold{} : manifolds[0];
}

std::set<std::uint16_t> features_of(const Manifold& manifold) {
    return {manifold.features.begin(), manifold.features.end()};
}

TEST_F(Collide, CoincidentShapesPartByTheirWidth) {
    const std::array shapes{ball(0.5F), cubes[0], cubes[1], capsule(0.5F, 0.5F)};
    for (const Geometry& first : shapes) {
        for (const Geometry& second : shapes) {
            const Manifold manifold = only({first}, {second}, {});
            ASSERT_GT(manifold.count, 0U);
            EXPECT_NEAR(length(manifold.normal), 1, 1e-6);
            EXPECT_NEAR(deepest(manifold), -1, 1e-5);
        }
    }
}

TEST_F(Collide, AGapWithinTheMarginOrTheTravelGivesSpeculativePoints) {
    for (const Geometry& cube : cubes) {
        const Manifold manifold = only({cube}, {cube}, {up * 1.25F, {}, 0.3F});
        ASSERT_EQ(manifold.count, 4U);
        EXPECT_EQ(deepest(manifold), 0.25F);
        EXPECT_EQ(only({cube}, {cube}, {up * 1.25F, {}, 0.2F}).count, 0U);
        EXPECT_EQ(only({cube}, {cube}, {up * 1.25F, up * -0.1F, 0.2F}).count, 4U);
        EXPECT_EQ(only({cube}, {cube}, {up * 1.25F, up * 0.1F, 0.2F}).count, 0U);
    }
}

TEST_F(Collide, CrossedEdgesMeetAtOnePoint) {
    const float diagonal = std::sqrt(2.0F);
    for (const Geometry& cube : cubes) {
        const Manifold manifold =
            only({cube, Quat::around(right, pi / 4)}, {cube, Quat::around(forward, pi / 4)},
                 {{0.2F, diagonal - 0.01F, 0.1F}});
        ASSERT_EQ(manifold.count, 1U);
        EXPECT_NEAR(manifold.normal.y, 1, 1e-6);
        EXPECT_NEAR(deepest(manifold), -0.01, 1e-6);
        EXPECT_LT(length(manifold.points()[0].anchor - Vec3{0.2F, diagonal / 2, 0}), 2e-3);
    }
}

TEST_F(Collide, AnOctagonOfContactKeepsFourPointsAroundItsCentre) {
    for (const Geometry& cube : cubes) {
        const Manifold manifold = only({cube}, {cube, Quat::around(up, pi / 4)}, {up, {}, 0.1F});
        ASSERT_EQ(manifold.count, 4U);
        Vec3 sum;
        for (const ManifoldPoint& point : manifold.points()) {
            sum += point.anchor;
        }
        EXPECT_LT(length(sum / 4 - Vec3{0, 0.5F, 0}), 1e-3);
    }
}

TEST_F(Collide, ARestingCubeKeepsItsFeaturesThroughJitter) {
    Draws draws(3);
    const Geometry mesh = shop.level(Shape::mesh, 9, 1.3F);
    for (const Geometry& cube : cubes) {
        for (const auto& [ground, height] : {std::pair{cube, 1.0F}, std::pair{mesh, 0.5F}}) {
            const std::set features = features_of(only({ground}, {cube}, {up * height, {}, 0.02F}));
            ASSERT_EQ(features.size(), 4U);
            for (int i = 0; i < 200; ++i) {
                const Quat tilt = Quat::around(normalize(draws.vector(-1, 1)), 2e-4F);
                const Vec3 offset = up * height + draws.vector(-2e-4F, 2e-4F);
                ASSERT_EQ(features_of(only({ground}, {cube, tilt}, {offset, {}, 0.02F})), features);
            }
        }
    }
}

TEST_F(Collide, ALyingCapsuleRestsOnTwoPoints) {
    const Quat lying = Quat::around(forward, pi / 2);
    const Geometry rod = capsule(0.1F, 0.4F);
    const auto check = [&](const Posed& ground, float height) {
        const Manifold manifold = only(ground, {rod, lying}, {up * (height + 0.099F), {}, 0.02F});
        ASSERT_EQ(manifold.count, 2U);
        EXPECT_NEAR(std::abs(manifold.points()[0].anchor.x - manifold.points()[1].anchor.x), 0.8,
                    1e-3);
        EXPECT_NEAR(deepest(manifold), -0.001, 1e-5);
    };
    check({cubes[0]}, 0.5F);
    check({cubes[1]}, 0.5F);
    check({capsule(0.3F, 1), lying}, 0.3F);
    check({shop.level(Shape::mesh, 9, 1.1F)}, 0);
    check({shop.level(Shape::heightfield, 9, 1.1F)}, 0);
}

TEST_F(Collide, ABallInACornerOfAMeshHasAManifoldForEachWall) {
    const Geometry room = shop.from_points(Shape::mesh, triangles_of(box({2, 2, 2})));
    const std::vector manifolds = manifolds_of({room}, {ball(0.5F)}, {all_parts(-1.5F), {}, 0.02F});
    ASSERT_EQ(manifolds.size(), 3U);
    EXPECT_LT(length(manifolds[0].normal + manifolds[1].normal + manifolds[2].normal - unscaled),
              1e-5);
}

TEST_F(Collide, OfTooManyNormalsTheDeepestStay) {
    // Twelve slanted triangles stand around a ball, and each is 1 mm deeper than the last.
    std::vector<Vec3> corners;
    for (int i = 0; i < 12; ++i) {
        const Quat turn = Quat::around(up, static_cast<float>(i) * pi / 6);
        const float x = 1 - 0.001F * static_cast<float>(i);
        corners.insert(corners.end(), {turn * Vec3{x, 0.1F, 0}, turn * Vec3{x, -0.1F, 0.1F},
                                       turn * Vec3{x, -0.1F, -0.1F}});
    }
    const std::vector manifolds =
        manifolds_of({shop.from_points(Shape::mesh, corners)}, {ball(1)}, {{}, {}, 0.02F});
    ASSERT_EQ(manifolds.size(), max_manifolds);
    for (const Manifold& manifold : manifolds) {
        EXPECT_LT(deepest(manifold), -0.0039);
    }
}

TEST_F(Collide, AShapeBeneathAHeightFieldIsPushedUp) {
    const Geometry field = shop.level(Shape::heightfield, 9, 2);
    for (const Geometry& shape : {ball(0.1F), box(all_parts(0.1F)), capsule(0.05F, 0.05F)}) {
        for (const float depth : {0.0F, 0.05F, 0.11F, 0.4F}) {
            const Manifold manifold = only({field}, {shape}, {{0.03F, -depth, 0.01F}, {}, 0.02F});
            ASSERT_GT(manifold.count, 0U);
            EXPECT_NEAR(manifold.normal.y, 1, 1e-6);
            EXPECT_NEAR(deepest(manifold), -depth - 0.1F, 1e-5);
        }
    }
}

TEST_F(Collide, ABulletGetsItsContactWithAThinWall) {
    const Geometry wall = box({0.005F, 10, 10});
    for (const Geometry& target : {wall, shop.from_points(Shape::mesh, triangles_of(wall))}) {
        for (const Vec3 travel : {Vec3{33, 0, 0}, Vec3{32, -6, 5}}) {
            for (const Vec3 start :
                 {Vec3{-20, 1, 2}, Vec3{-20, 1, 2} + up * (travel.y < 0 ? 11.0F : -1)}) {
                const Manifold manifold = only({target}, {ball(0.025F)}, {start, travel, 0.02F});
                ASSERT_EQ(manifold.count, 1U);
                EXPECT_NEAR(manifold.normal.x, -1, 1e-6);
                EXPECT_NEAR(deepest(manifold), 19.97, 1e-4);
                EXPECT_LT(length(cross(manifold.points()[0].anchor - start, right)), 1e-4);
            }
        }
    }
}

TEST_F(Collide, ABulletThatPassesAPostGetsNoContact) {
    const Geometry post = box({0.1F, 2, 0.1F});
    for (const Geometry& target :
         {post, ball(0.1F), capsule(0.1F, 2), shop.from_points(Shape::hull, triangles_of(post)),
          shop.from_points(Shape::mesh, triangles_of(post))}) {
        for (const Geometry& bullet :
             {ball(0.025F), box(all_parts(0.025F)), capsule(0.025F, 0.1F)}) {
            const auto count = [&](float aside) {
                return manifolds_of({target}, {bullet}, {{-10, 0, aside}, right * 33, 0.02F})
                    .size();
            };
            EXPECT_EQ(count(0.225F), 0U);
            EXPECT_GT(count(0.11F), 0U);
        }
    }
}

} // namespace
} // namespace orrery::physics
