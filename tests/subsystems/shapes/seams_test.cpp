// A floor of many parts must feel like one plane, to contacts and to casts.
#include "workshop.hpp"

#include <gtest/gtest.h>

namespace orrery::physics {
namespace {

struct Tile {
    Geometry geometry;
    Vec3 centre;
};

/// Each floor is level at zero, and each slider reaches 0.5 below its origin.
class Seams : public testing::Test {
protected:
    Seams() {
        floors.push_back({{shop.level(Shape::mesh, 17, 6)}});
        floors.push_back({{shop.level(Shape::heightfield, 41, 6)}});
        floors.push_back({{box({100, 0.5F, 100}), {70, -0.5F, -80}}});

        const Geometry tile = box({1, 0.5F, 1});
        std::vector<Vec3> all_corners;
        for (const Geometry& geometry : {tile, shop.from_points(Shape::hull, triangles_of(tile))}) {
            floors.emplace_back();
            for (const float x : {-4.0F, -2.0F, 0.0F, 2.0F, 4.0F}) {
                for (const float z : {-4.0F, -2.0F, 0.0F, 2.0F, 4.0F}) {
                    floors.back().push_back({geometry, {x, -0.5F, z}});
                }
            }
        }
        for (const Tile& part : floors.back()) {
            for (const Vec3 corner : triangles_of(tile)) {
                all_corners.push_back(corner + part.centre);
            }
        }
        floors.push_back({{shop.from_points(Shape::mesh, all_corners)}});
    }

    /// `check` gets a floor, a slider, a place on the floor and a level direction.
    template <class Check> void repeat(const Check& check) {
        for (std::size_t floor = 0; floor < floors.size(); ++floor) {
            for (std::uint32_t i = 0; i < fuzz_operations() / 10 && !HasFailure(); ++i) {
                SCOPED_TRACE(testing::Message() << "floor " << floor << ", case " << i);
                const Quat rotation = i % 3 == 0 ? Quat{} : Quat::around(up, draws.between(0, 7));
                const Vec3 place = draws.vector(-2, 2) * Vec3{1, 0, 1};
                const Vec3 direction = Quat::around(up, draws.between(0, 7)) * right;
                check(floors[floor], Posed{sliders[i % sliders.size()], rotation}, place,
                      direction);
            }
        }
    }

    static std::optional<SurfaceHit> cast(const std::vector<Tile>& floor, const Posed& slider,
                                          Vec3 start, Vec3 direction) {
        std::optional<SurfaceHit> best;
        for (const Tile& tile : floor) {
            const auto hit = cast_shape({tile.geometry}, slider, start - tile.centre, direction,
                                        best ? best->distance : 2);
            best = hit ? hit : best;
        }
        return best;
    }

    Workshop shop;
    Draws draws{4};
    std::vector<std::vector<Tile>> floors;
    std::array<Geometry, 4> sliders{ball(0.5F), box(all_parts(0.5F)), capsule(0.3F, 0.2F),
                                    shop.from_points(Shape::hull, box_corners(all_parts(0.5F)))};
};

TEST_F(Seams, GiveASliderNoContactThatSlowsOrLiftsIt) {
    repeat([&](const std::vector<Tile>& floor, const Posed& slider, Vec3 place, Vec3 direction) {
        const float gap = draws.between(-0.001F, 0.001F);
        const Vec3 travel = direction * draws.between(0.01F, 0.6F);
        float least = 1;
        for (const Tile& tile : floor) {
            const Vec3 offset = place + up * (0.5F + gap) - tile.centre;
            for (const Manifold& manifold :
                 manifolds_of({tile.geometry}, slider, {offset, travel, 0.02F})) {
                // Sliding on must leave no point deeper than the floor has it.
                const float closing = std::max(-dot(travel, manifold.normal), 0.0F);
                ASSERT_GT(deepest(manifold) - closing, std::min(gap, 0.0F) - 2e-4F)
                    << "gap " << deepest(manifold) << " along " << manifold.normal.x << ' '
                    << manifold.normal.y << ' ' << manifold.normal.z << " at " << place.x << ' '
                    << place.z;
                least = std::min(least, deepest(manifold));
            }
        }
        ASSERT_NEAR(least, gap, 1e-4);
    });
}

TEST_F(Seams, DoNotStopACastAlongTheFloor) {
    repeat([&](const std::vector<Tile>& floor, const Posed& slider, Vec3 place, Vec3 direction) {
        for (const float gap : {0.0F, 1e-4F, 0.003F}) {
            ASSERT_FALSE(cast(floor, slider, place + up * (0.5F + gap), direction)) << gap;
        }
    });
}

TEST_F(Seams, DoNotMoveWhereAGrazingCastLands) {
    repeat([&](const std::vector<Tile>& floor, const Posed& slider, Vec3 place, Vec3 level) {
        const Vec3 direction = normalize(level - up * draws.between(0.004F, 0.1F));
        const auto hit = cast(floor, slider, place + up * (0.5F + 0x1p-8F), direction);
        ASSERT_TRUE(hit);
        ASSERT_NEAR(hit->distance * -direction.y, 0x1p-8, 1e-5);
        ASSERT_GT(hit->normal.y, 0.9999F);
    });
}

TEST_F(Seams, StopACastThatStartsInTheFloorOnlyIfItGoesDeeper) {
    repeat([&](const std::vector<Tile>& floor, const Posed& slider, Vec3 place, Vec3 level) {
        const Vec3 start = place + up * 0.498F;
        const auto hit = cast(floor, slider, start, normalize(level - up));
        ASSERT_TRUE(hit);
        ASSERT_EQ(hit->distance, 0);
        ASSERT_FALSE(cast(floor, slider, start, up));
    });
}

TEST_F(Seams, LetNoRayThrough) {
    for (const std::vector<Tile>& floor : std::span(floors).first(2)) {
        for (const Vec3 corner : triangles_of(floor[0].geometry)) {
            const Vec3 start = draws.vector(-3, 3) + up * 4;
            const auto hit =
                cast_ray({floor[0].geometry}, start, normalize(corner - start), INFINITY);
            ASSERT_TRUE(hit || std::abs(corner.x) == 6 || std::abs(corner.z) == 6);
            ASSERT_TRUE(cast_ray({floor[0].geometry}, corner + up, -up, INFINITY));
        }
    }
}

TEST_F(Seams, DoNotLiftAShapeThatLeansOnTheSideOfAMesh) {
    const Geometry block = shop.from_points(Shape::mesh, triangles_of(box({1, 1, 1})));
    for (std::uint32_t i = 0; i < fuzz_operations() / 5; ++i) {
        const Geometry& slider = sliders[i % sliders.size()];
        const Vec3 axis = normalize(draws.vector(-1, 1));
        const Posed leaning{slider, Quat::around(axis, draws.between(0, 0.05F))};
        const Vec3 start = draws.vector(-1, 1) * Vec3{0, 1, 1} + right * 3;
        const float way = cast_shape({block}, leaning, start, -right, 5).value().distance + 0.002F;
        const std::vector manifolds =
            manifolds_of({block}, leaning, {start - right * way, {}, 0.02F});
        ASSERT_FALSE(manifolds.empty()) << i;
        for (const Manifold& manifold : manifolds) {
            // No way out is longer than the overlap and the depth that counts as skimming.
            ASSERT_GT(deepest(manifold), -0.0046F) << i;
        }
    }
}

} // namespace
} // namespace orrery::physics
