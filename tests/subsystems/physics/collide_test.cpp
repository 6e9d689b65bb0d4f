#include "draws.hpp"
#include "subsystems/physics/collide.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <vector>

namespace orrery::physics {
namespace {

constexpr std::array<Vec3, 3> unit_axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
constexpr Geometry cube{Shape::box, {0.5F, 0.5F, 0.5F}};

/// A shape somewhere in space, described without the code under test.
struct Solid {
    Geometry geometry;
    Quat rotation;
    Vec3 centre;

    /// Negative inside.
    [[nodiscard]] float distance_to(Vec3 point) const {
        if (geometry.shape == Shape::sphere) {
            return length(point - centre) - geometry.radius();
        }
        const Vec3 local = inverse(rotation) * (point - centre);
        const Vec3 out =
            Vec3{std::abs(local.x), std::abs(local.y), std::abs(local.z)} - geometry.half_extents;
        return length(Vec3{std::max(out.x, 0.0F), std::max(out.y, 0.0F), std::max(out.z, 0.0F)}) +
               std::min(std::max({out.x, out.y, out.z}), 0.0F);
    }

    /// How far the shape reaches along `direction`; for a box, by trying every corner.
    [[nodiscard]] float farthest_along(Vec3 direction) const {
        if (geometry.shape == Shape::sphere) {
            return dot(centre, direction) + geometry.radius();
        }
        float farthest = -1e9F;
        for (const float x : {-1.0F, 1.0F}) {
            for (const float y : {-1.0F, 1.0F}) {
                for (const float z : {-1.0F, 1.0F}) {
                    const Vec3 corner = centre + rotation * (geometry.half_extents * Vec3{x, y, z});
                    farthest = std::max(farthest, dot(corner, direction));
                }
            }
        }
        return farthest;
    }
};

Solid draw_solid(Draws& draws, Shape shape) {
    const Vec3 half = draws.vector(0.2F, 1);
    return {{shape, shape == Shape::box ? half : Vec3{half.x, half.x, half.x}},
            draws.rotation(),
            draws.vector(-1.2F, 1.2F)};
}

Manifold manifold_of(const Solid& a, const Solid& b, float margin) {
    return collide(a.geometry, a.rotation, b.geometry, b.rotation,
                   {b.centre - a.centre, {}, margin});
}

float gap_along(const Solid& a, const Solid& b, Vec3 direction) {
    return -b.farthest_along(-direction) - a.farthest_along(direction);
}

/// Exact, but for two boxes that are apart, where it is a lower bound.
float true_separation(const Solid& a, const Solid& b) {
    if (a.geometry.shape == Shape::sphere) {
        return b.distance_to(a.centre) - a.geometry.radius();
    }
    if (b.geometry.shape == Shape::sphere) {
        return a.distance_to(b.centre) - b.geometry.radius();
    }

    std::vector<Vec3> directions;
    for (const Vec3 first : unit_axes) {
        directions.push_back(a.rotation * first);
        directions.push_back(b.rotation * first);
        for (const Vec3 second : unit_axes) {
            directions.push_back(normalize(cross(a.rotation * first, b.rotation * second)));
        }
    }
    float best = -1e9F;
    for (const Vec3 direction : directions) {
        best = std::max({best, gap_along(a, b, direction), gap_along(a, b, -direction)});
    }
    return best;
}

float deepest(const Manifold& manifold) {
    return std::ranges::min(manifold.points(), {}, &ManifoldPoint::separation).separation;
}

std::set<std::uint32_t> features_of(const Manifold& manifold) {
    std::set<std::uint32_t> features;
    for (const ManifoldPoint& point : manifold.points()) {
        features.insert(point.feature);
    }
    return features;
}

/// The manifold's normal must be the shortest way out, and its points must lie on both surfaces.
void check_overlap(const Solid& a, const Solid& b, float separation, float tolerance) {
    const Manifold manifold = manifold_of(a, b, 0);
    ASSERT_GT(manifold.count, 0U);
    ASSERT_NEAR(length(manifold.normal), 1, 1e-5);
    ASSERT_NEAR(gap_along(a, b, manifold.normal), separation, tolerance);
    ASSERT_GE(deepest(manifold), separation - tolerance);
    ASSERT_EQ(features_of(manifold).size(), manifold.count);
    for (const ManifoldPoint& point : manifold.points()) {
        const Vec3 on_a = a.centre + point.anchor;
        ASSERT_NEAR(a.distance_to(on_a), 0, tolerance);
        ASSERT_NEAR(b.distance_to(on_a + manifold.normal * point.separation), 0, tolerance);
    }
}

void check_against_brute_force(Shape first, Shape second, float tolerance) {
    Draws draws(2);
    std::uint32_t overlaps = 0;
    for (std::uint32_t i = 0; i < fuzz_operations() && !testing::Test::HasFailure(); ++i) {
        const Solid a = draw_solid(draws, first);
        const Solid b = draw_solid(draws, second);
        const float separation = true_separation(a, b);
        SCOPED_TRACE(i);
        if (separation > tolerance) {
            ASSERT_EQ(manifold_of(a, b, 0).count, 0U);
        } else if (separation < -tolerance) {
            check_overlap(a, b, separation, tolerance);
            ++overlaps;
        }
    }
    EXPECT_GT(overlaps, fuzz_operations() / 10);
}

TEST(Collide, SpheresAgreeWithBruteForce) {
    check_against_brute_force(Shape::sphere, Shape::sphere, 1e-4F);
}

TEST(Collide, ABoxAndASphereAgreeWithBruteForceInEitherOrder) {
    check_against_brute_force(Shape::box, Shape::sphere, 1e-4F);
    check_against_brute_force(Shape::sphere, Shape::box, 1e-4F);
}

// Boxes of half extent 1 prefer a face to a deeper edge by up to 0.4%, and one face to another by
// 0.2%.
TEST(Collide, BoxesAgreeWithBruteForce) {
    check_against_brute_force(Shape::box, Shape::box, 0.006F);
}

TEST(Collide, CoincidentShapesPartAlongAnAxis) {
    for (const Shape first : {Shape::sphere, Shape::box}) {
        for (const Shape second : {Shape::sphere, Shape::box}) {
            const Manifold manifold =
                manifold_of({{first, cube.half_extents}}, {{second, cube.half_extents}}, 0);
            ASSERT_GT(manifold.count, 0U);
            EXPECT_EQ(std::abs(manifold.normal.y), 1);
            EXPECT_EQ(deepest(manifold), -1);
        }
    }
}

TEST(Collide, AGapWithinTheMarginGivesSpeculativePoints) {
    const Solid above{cube, {}, {0, 1.25F, 0}};
    const Manifold manifold = manifold_of({cube}, above, 0.3F);
    EXPECT_EQ(manifold.count, 4U);
    EXPECT_EQ(deepest(manifold), 0.25F);
    EXPECT_EQ(manifold_of({cube}, above, 0.2F).count, 0U);
}

TEST(Collide, CrossedEdgesMeetAtOnePoint) {
    const float diagonal = std::sqrt(2.0F);
    const Solid lower{cube, Quat::around({1, 0, 0}, pi / 4)};
    const Solid upper{cube, Quat::around({0, 0, 1}, pi / 4), {0.2F, diagonal - 0.01F, 0.1F}};
    const Manifold manifold = manifold_of(lower, upper, 0);
    ASSERT_EQ(manifold.count, 1U);
    EXPECT_NEAR(manifold.normal.y, 1, 1e-6);
    EXPECT_NEAR(deepest(manifold), -0.01, 1e-6);
    EXPECT_LT(length(manifold.points()[0].anchor - Vec3{0.2F, diagonal / 2, 0}), 1e-5);
}

TEST(Collide, AnOctagonOfContactKeepsFourPointsAroundItsCentre) {
    const Manifold manifold =
        manifold_of({cube}, {cube, Quat::around(up, pi / 4), {0, 1, 0}}, 0.1F);
    ASSERT_EQ(manifold.count, 4U);
    Vec3 sum;
    for (const ManifoldPoint& point : manifold.points()) {
        sum += point.anchor;
    }
    EXPECT_LT(length(sum / 4 - Vec3{0, 0.5F, 0}), 1e-3);
}

TEST(Collide, FlushBoxesKeepTheirFeaturesThroughJitter) {
    Draws draws(3);
    const std::set features = features_of(manifold_of({cube}, {cube, {}, up}, 0.02F));
    for (int i = 0; i < 200; ++i) {
        const Quat tilt = Quat::around(normalize(draws.vector(-1, 1)), 2e-4F);
        const Solid upper{cube, tilt, up + draws.vector(-2e-4F, 2e-4F)};
        ASSERT_EQ(features_of(manifold_of({cube}, upper, 0.02F)), features);
    }
}

} // namespace
} // namespace orrery::physics
