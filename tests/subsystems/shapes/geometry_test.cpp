// The library, and what follows from one shape.
#include "workshop.hpp"

#include <gmock/gmock.h>

#include <thread>

namespace orrery::physics {
namespace {

class Shapes : public testing::Test {
protected:
    std::string error_of(const Collider& collider, std::string_view file = "",
                         Vec3 scale = unscaled) {
        return error_from([&] { shop.library.geometry_of(collider, file, scale); });
    }

    std::string error_of(Shape shape, const std::vector<Vec3>& points) {
        return error_from([&] { shop.from_points(shape, points); });
    }

    static std::string error_from(const std::function<void()>& action) {
        try {
            action();
        } catch (const Error& error) {
            return error.what();
        }
        return "no error";
    }

    Workshop shop;
    Draws draws{5};
};

using testing::HasSubstr;

int count_lines(const Geometry& geometry) {
    int count = 0;
    each_line(geometry, [&](Vec3, Vec3) { ++count; });
    return count;
}

/// Positive if the triangles run counter-clockwise from outside.
float enclosed_volume(const Geometry& geometry) {
    float volume = 0;
    each_triangle(geometry, [&](const std::array<Vec3, 3>& t) {
        volume += dot(t[0], cross(t[1], t[2])) / 6;
    });
    return volume;
}

void expect_near(const MassProperties& a, const MassProperties& b, float share) {
    const float inertia = b.inertia.x.x + b.inertia.y.y + b.inertia.z.z;
    EXPECT_NEAR(a.volume, b.volume, share * b.volume);
    EXPECT_LT(length(a.centre - b.centre), share);
    for (const auto column : {&Mat3::x, &Mat3::y, &Mat3::z}) {
        EXPECT_LT(length(a.inertia.*column - b.inertia.*column), share * inertia / 2);
    }
}

/// Sums over random points of the bounds that lie inside.
MassProperties integrate(const Geometry& geometry, Draws& draws) {
    constexpr int samples = 60000;
    const auto [low, high] = bounds_of(geometry, {});
    const Vec3 size = high - low;
    std::vector<Vec3> inside;
    MassProperties mass;
    for (int i = 0; i < samples; ++i) {
        const Vec3 point = low + size * draws.vector(0, 1);
        if (cast_ray({geometry}, point, up, 0)) {
            inside.push_back(point);
            mass.centre += point;
        }
    }
    const auto count = static_cast<float>(inside.size());
    mass.volume = size.x * size.y * size.z * count / samples;
    mass.centre = mass.centre / count;
    for (const Vec3 point : inside) {
        const Vec3 r = point - mass.centre;
        mass.inertia =
            mass.inertia +
            (diagonal(all_parts(dot(r, r))) + Mat3{r * -r.x, r * -r.y, r * -r.z}) * (1 / count);
    }
    return mass;
}

TEST_F(Shapes, WeighWhatNumericIntegrationGives) {
    const Geometry wedge = shop.from_points(
        Shape::hull, {{0, 0, 0}, {1, 0.2F, 0}, {0, 1, 0.3F}, {0.1F, 0, 1}, {1, 1, 1}},
        {1, -2, 0.5F});
    for (const Geometry& geometry :
         {ball(0.7F), box({0.2F, 0.5F, 0.9F}), capsule(0.4F, 0.6F), wedge}) {
        expect_near(mass_properties(geometry), integrate(geometry, draws), 0.02F);
    }
}

TEST_F(Shapes, AHullOfAnAwkwardCloudIsTheBoxThatItFills) {
    const Vec3 half{0.3F, 0.5F, 0.9F};
    for (std::uint32_t i = 0; i < fuzz_operations() / 100 && !HasFailure(); ++i) {
        // Clamping puts the points on faces, edges and corners, many of them twice.
        const Quat rotation = i % 2 == 0 ? Quat{} : draws.rotation();
        const Vec3 centre = draws.vector(-3, 3);
        std::vector<Vec3> points(400);
        std::ranges::generate(points, [&] { return clamp_parts(draws.vector(-1, 1), half); });
        std::ranges::copy(box_corners(half), std::back_inserter(points));
        for (Vec3& point : points) {
            point = centre + rotation * point;
        }

        const Geometry hull = shop.from_points(Shape::hull, points);
        const Mat3 inertia = diagonal(Vec3{0.25F + 0.81F, 0.09F + 0.81F, 0.09F + 0.25F} / 3);
        expect_near(mass_properties(hull),
                    {8 * 0.3F * 0.5F * 0.9F, centre, turned(inertia, axes_of(rotation))}, 2e-4F);
        EXPECT_EQ(count_lines(hull), 12);
        EXPECT_EQ(triangles_of(hull).size(), 36U);
        EXPECT_NEAR(core_of(hull).radius, 0.3, 1e-4);
        EXPECT_LT(length(core_of(hull).centre - centre), 1e-4);
    }
}

TEST_F(Shapes, AHullOfThousandsOfPointsKeepsFewAndStaysRound) {
    std::vector<Vec3> points(5000);
    std::ranges::generate(points, [&] { return normalize(draws.vector(-1, 1)); });
    const Geometry hull = shop.from_points(Shape::hull, points);
    EXPECT_LE(triangles_of(hull).size(), 3U * 252);
    EXPECT_NEAR(reach(hull), 1, 1e-5);
    EXPECT_GT(core_of(hull).radius, 0.95F);
    EXPECT_NEAR(enclosed_volume(hull), mass_properties(hull).volume, 1e-3);

    // Two of them overlap by less than their spheres and more than their cores.
    for (int i = 0; i < 100; ++i) {
        const Vec3 offset = normalize(draws.vector(-1, 1)) * 1.8F;
        EXPECT_NEAR(find_gap({hull}, {hull, draws.rotation()}, offset, 0).value().distance, -0.15,
                    0.05);
    }
}

TEST_F(Shapes, BoundsAndReachHoldTheirLines) {
    const std::vector corners = triangles_of(box({1, 2, 3}));
    for (const Geometry& geometry :
         {ball(2), box({1, 2, 3}), capsule(1, 2), shop.from_points(Shape::hull, corners),
          shop.from_points(Shape::mesh, corners),
          shop.from_heights(Shape::heightfield, {1, 2, 3, 4}, 2, {1, 2, 3})}) {
        const Quat rotation = draws.rotation();
        const Bounds bounds = inflate(bounds_of(geometry, rotation), 1e-5F);
        float farthest = 0;
        each_line(geometry, [&](Vec3 from, Vec3 to) {
            for (const Vec3 point : {rotation * from, rotation * to}) {
                EXPECT_TRUE(overlap(bounds, {point, point}));
                farthest = std::max(farthest, length(point));
            }
        });
        EXPECT_NEAR(farthest, reach(geometry), 1e-5);
    }
}

TEST_F(Shapes, AMeshIsWeldedAndLosesItsDegenerateTriangles) {
    std::vector corners = triangles_of(box(unscaled));
    corners.insert(corners.end(), {up, up, right, {}, up, up * 2});
    const Geometry mesh = shop.from_points(Shape::mesh, corners);
    EXPECT_EQ(triangles_of(mesh).size(), 36U);
    EXPECT_EQ(count_lines(mesh), 18);
}

TEST_F(Shapes, MirrorsKeepTheOutsideOut) {
    const std::vector corners = triangles_of(box(unscaled));
    shop.placements.push_back({.to_model = {-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 4, 0, 0, 1}});
    for (const Vec3 scale : {unscaled, Vec3{-1, 1, 1}, Vec3{-1, 1, -1}, Vec3{1, -1, 1}}) {
        EXPECT_NEAR(enclosed_volume(shop.from_points(Shape::mesh, corners, scale)), 16, 1e-4);
        EXPECT_NEAR(enclosed_volume(shop.from_points(Shape::hull, corners, scale)), 24, 1e-3);
        each_triangle(
            shop.from_heights(Shape::heightfield, {1, 2, 3, 5}, 2, unscaled, scale),
            [](const std::array<Vec3, 3>& t) { EXPECT_GT(cross(t[1] - t[0], t[2] - t[0]).y, 0); });
    }
}

TEST_F(Shapes, TakeTheirScaleWithinLimits) {
    const auto size = [&](Shape shape, Vec3 scale) {
        return shop.library.geometry_of({.shape = shape}, "", scale).half_extents;
    };
    EXPECT_EQ(size(Shape::sphere, {2, -6, 4}), all_parts(3));
    EXPECT_EQ(size(Shape::box, {2, -6, 4}), (Vec3{1, 3, 2}));
    EXPECT_EQ(size(Shape::capsule, {2, -6, 4}), (Vec3{2, 3, 2}));
    EXPECT_EQ(size(Shape::box, {1e-30F, 1e30F, 1}), (Vec3{1e-4F, 1e7F, 0.5F}));
    const Geometry hull = shop.from_points(Shape::hull, box_corners(unscaled), {1e-30F, 1e30F, 1});
    EXPECT_NEAR(mass_properties(hull).volume, 8000, 1);
}

TEST_F(Shapes, RefuseBadInputWithItsCause) {
    EXPECT_THAT(error_of({.radius = 0}), HasSubstr("radius"));
    EXPECT_THAT(error_of({.radius = NAN}), HasSubstr("radius"));
    EXPECT_THAT(error_of({.shape = Shape::capsule, .radius = -1}), HasSubstr("radius"));
    EXPECT_THAT(error_of({.shape = Shape::capsule, .half_height = 0}), HasSubstr("half_height"));
    EXPECT_THAT(error_of({.shape = Shape::box, .half_extents = {1, -1, 1}}),
                HasSubstr("half_extents"));
    EXPECT_THAT(error_of({.shape = Shape::heightfield, .half_extents = {0, 1, 1}}, "a"),
                HasSubstr("half_extents"));
    EXPECT_EQ(error_of({.shape = Shape::box, .radius = 0}), "no error");
    EXPECT_THAT(error_of({}, "", {1, 0, 1}), HasSubstr("scale"));
    for (const Shape shape : {Shape::hull, Shape::mesh, Shape::heightfield}) {
        EXPECT_THAT(error_of({.shape = shape}), HasSubstr("needs a file"));
        EXPECT_THAT(error_of({.shape = shape}, "missing"),
                    HasSubstr("'missing': there is no such file"));
    }

    const Quat tilt = draws.rotation();
    EXPECT_THAT(error_of(Shape::hull, {}), HasSubstr("no vertices"));
    EXPECT_THAT(error_of(Shape::hull, {up, up, up, up}), HasSubstr("flat"));
    EXPECT_THAT(error_of(Shape::hull, {{}, up, up * 2, up * 3}), HasSubstr("flat"));
    EXPECT_THAT(error_of(Shape::hull, {{}, tilt * up, tilt * right, tilt * (up + right)}),
                HasSubstr("flat"));
    EXPECT_THAT(error_of(Shape::mesh, {}), HasSubstr("no triangles"));
    EXPECT_THAT(error_of(Shape::mesh, {{}, up, up * 2}), HasSubstr("no triangles"));
}

TEST_F(Shapes, ShareWhatIsPreparedAcrossThreads) {
    shop.from_points(Shape::hull, box_corners(unscaled));
    std::array<Geometry, 4> made;
    {
        std::vector<std::jthread> threads;
        threads.reserve(made.size());
        for (Geometry& geometry : made) {
            threads.emplace_back([&] {
                geometry = shop.library.geometry_of({.shape = Shape::hull}, "a", unscaled);
            });
        }
    }
    const int loads = shop.loads;
    for (const Geometry& geometry : made) {
        EXPECT_EQ(geometry.data,
                  shop.library.geometry_of({.shape = Shape::hull}, "a", unscaled).data);
    }
    EXPECT_EQ(shop.loads, loads);
    EXPECT_NE(made[0].data,
              shop.library.geometry_of({.shape = Shape::hull}, "a", unscaled * 2).data);
}

TEST_F(Shapes, AnAnimatedScaleLeavesLittleBehind) {
    shop.from_points(Shape::hull, box_corners(unscaled));
    std::vector<std::weak_ptr<const ShapeData>> all;
    for (int i = 1; i <= 200; ++i) {
        all.emplace_back(
            shop.library.geometry_of({.shape = Shape::hull}, "a", all_parts(static_cast<float>(i)))
                .data);
    }
    EXPECT_LE(std::ranges::count_if(all, [](const auto& data) { return !data.expired(); }), 8);
}

} // namespace
} // namespace orrery::physics
