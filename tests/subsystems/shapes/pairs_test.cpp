// Every question, about every pair of shapes, against brute force.
#include "brute_force.hpp"
#include "workshop.hpp"

#include <gtest/gtest.h>

#include <set>

namespace orrery::physics {
namespace {

constexpr double tolerance = 1e-4;

/// Near equals count as equal within 0.6% of a half extent, which is at most one here.
constexpr double manifold_tolerance = 0.006;

struct Solid {
    Geometry geometry;
    Quat rotation;
    std::vector<Piece> pieces; ///< Turned, around the origin.

    [[nodiscard]] Posed posed() const { return {geometry, rotation}; }
    [[nodiscard]] Piece at(Vec3 offset) const {
        return pieces[0].swept(widen(offset), widen(offset));
    }

    void add(std::span<const Vec3> points, Vec3 scale = unscaled, float radius = 0) {
        pieces.push_back({{}, radius});
        for (const Vec3 point : points) {
            pieces.back().points.push_back(rotation * widen(point * scale));
        }
    }
};

class Solids : public testing::Test {
protected:
    Solid draw(Shape shape) {
        const Vec3 half = draws.vector(0.2F, 1);
        const Vec3 mirror = draws.vector(-1, 1);
        const Vec3 scale = half * Vec3{std::copysign(1.0F, mirror.x), std::copysign(1.0F, mirror.y),
                                       std::copysign(1.0F, mirror.z)};

        // Unturned shapes bring parallel faces and edges.
        Solid solid{.rotation = draws.between(0, 1) < 0.25F ? Quat{} : draws.rotation()};
        if (shape == Shape::sphere) {
            solid.geometry = ball(half.x);
            solid.add(std::array{Vec3{}}, unscaled, half.x);
        } else if (shape == Shape::capsule) {
            solid.geometry = capsule(half.x / 2, half.y);
            solid.add(std::array{up, -up}, half, half.x / 2);
        } else if (shape == Shape::box) {
            solid.geometry = box(half);
            solid.add(box_corners(half));
        } else if (shape == Shape::hull) {
            std::vector<Vec3> points(8);
            std::ranges::generate(points, [&] { return draws.vector(-1, 1.4F); });
            solid.geometry = shop.from_points(shape, points, scale);
            solid.add(points, scale);
        } else {
            std::vector<float> heights(16);
            std::ranges::generate(heights, [&] { return draws.between(-1, 1); });
            solid.geometry = shop.from_heights(shape, heights, 4, {3, 0.5F, 3}, scale);
            const std::vector corners = grid_triangles(heights, 4, {3, 0.5F, 3});
            for (std::size_t i = 0; i < corners.size(); i += 3) {
                solid.add(std::span(corners).subspan(i, 3), scale);
            }
        }
        return solid;
    }

    /// `check` says whether its case had a contact, as a fair share must.
    template <class Check> void repeat(const Check& check) {
        const std::uint32_t cases = std::max(fuzz_operations() / 50, 100U);
        std::uint32_t contacts = 0;
        for (std::uint32_t i = 0; i < cases && !HasFailure(); ++i) {
            SCOPED_TRACE(i);
            contacts += check() ? 1 : 0;
        }
        EXPECT_GT(contacts, HasFailure() ? 0 : cases / 20);
    }

    /// A way of up to six metres that passes near the origin.
    std::tuple<Vec3, Vec3, float> draw_way() {
        const Vec3 start = draws.vector(-3, 3);
        const Vec3 direction = normalize(draws.vector(-0.9F, 0.9F) - start);
        return {start, direction, draws.between(1, 6)};
    }

    Workshop shop;
    Draws draws{2};
};

void check_cast(const Solid& target, const Piece& shape, Vec3 direction, float distance,
                const std::optional<SurfaceHit>& hit) {
    const DVec3 moved = widen(direction) * (hit ? hit->distance : distance);
    EXPECT_GT(true_gap(target.pieces, shape.swept({}, moved)), -tolerance);
    if (hit) {
        const Piece stopped = shape.swept(moved, moved);
        EXPECT_LE(hit->distance, distance);
        EXPECT_LT(dot(hit->normal, direction), 0);
        EXPECT_NEAR(distance_to(target.pieces, widen(hit->point)), 0, tolerance);
        EXPECT_NEAR(distance_to({&stopped, 1}, widen(hit->point)), 0, tolerance);
        EXPECT_TRUE(std::ranges::any_of(target.pieces, [&](const Piece& piece) {
            return std::abs(gap_along(piece, stopped, widen(hit->normal))) < tolerance;
        }));
    }
}

class Rays : public Solids, public testing::WithParamInterface<Shape> {};

TEST_P(Rays, StopAtTheFirstSurface) {
    repeat([&] {
        const Solid target = draw(GetParam());
        const auto [start, direction, distance] = draw_way();
        const std::optional hit = cast_ray(target.posed(), start, direction, distance);
        if (distance_to(target.pieces, widen(start)) < 0 && target.geometry.is_convex()) {
            EXPECT_TRUE(hit && hit->distance == 0 && length(hit->normal + direction) < 1e-5F);
        } else {
            check_cast(target, {{widen(start)}}, direction, distance, hit);
        }
        return hit.has_value();
    });
}

class Pairs : public Solids, public testing::WithParamInterface<std::tuple<Shape, Shape>> {
protected:
    Solid first() { return draw(std::get<0>(GetParam())); }
    Solid second() { return draw(std::get<1>(GetParam())); }

    /// Half of the time it asks in the other order, and turns the answer back.
    std::vector<Manifold> contacts(const Solid& a, const Solid& b, const Encounter& encounter) {
        if (draws.between(0, 1) < 0.5F) {
            return manifolds_of(a.posed(), b.posed(), encounter);
        }
        std::vector manifolds = manifolds_of(
            b.posed(), a.posed(), {-encounter.offset, -encounter.travel, encounter.margin});
        for (Manifold& manifold : manifolds) {
            for (ManifoldPoint& point : manifold.storage) {
                point.anchor += encounter.offset + manifold.normal * point.separation;
            }
            manifold.normal = -manifold.normal;
        }
        return manifolds;
    }
};

TEST_P(Pairs, HaveTheGapOfBruteForce) {
    repeat([&] {
        const Solid a = first();
        const Solid b = second();
        const Vec3 offset = draws.vector(-1.5F, 1.5F);
        const Piece other = b.at(offset);
        const double gap = true_gap(a.pieces, other);
        const std::optional found = find_gap(a.posed(), b.posed(), offset, 0.5F);
        EXPECT_NEAR(found ? found->distance : 0.5, std::min(gap, 0.5), tolerance);
        if (found) {
            EXPECT_NEAR(distance_to(a.pieces, widen(found->point)), 0, tolerance);
            EXPECT_NEAR(
                distance_to({&other, 1}, widen(found->point + found->normal * found->distance)), 0,
                tolerance);
        }
        return gap < 0;
    });
}

TEST_P(Pairs, CastToTheirFirstTouch) {
    repeat([&] {
        const Solid a = first();
        const Solid b = second();
        const auto [start, direction, distance] = draw_way();
        if (true_gap(a.pieces, b.at(start)) < tolerance) {
            return false;
        }
        const std::optional hit = cast_shape(a.posed(), b.posed(), start, direction, distance);
        check_cast(a, b.at(start), direction, distance, hit);
        return hit.has_value();
    });
}

/// Its points must lie on the first shape and within the second, and have distinct features.
void check_points(const Solid& a, const Piece& b, const Manifold& manifold) {
    EXPECT_NEAR(length(manifold.normal), 1, 1e-5);
    EXPECT_EQ(
        std::set(manifold.features.begin(), manifold.features.begin() + manifold.count).size(),
        manifold.count);

    // The points of a mesh share a normal that may be a degree off their own.
    for (const ManifoldPoint& point : manifold.points()) {
        const double allowed =
            manifold_tolerance + (a.geometry.is_convex() ? 0 : 0.02 * std::abs(point.separation));
        EXPECT_LT(distance_to(a.pieces, widen(point.anchor)), allowed);
        EXPECT_LT(distance_to({&b, 1}, widen(point.anchor + manifold.normal * point.separation)),
                  allowed);
    }
}

TEST_P(Pairs, ThatOverlapPartByTheShortestWay) {
    repeat([&] {
        const Solid a = first();
        const Solid b = second();
        Vec3 offset = draws.vector(-1.5F, 1.5F);
        if (!a.geometry.is_convex()) {
            // A surface has no shortest way out of a deep overlap, so the shape sinks in by 1 cm.
            const Vec3 down = a.rotation * -up;
            const std::optional hit = cast_shape(a.posed(), b.posed(), offset - down * 5, down, 10);
            offset += hit ? down * (hit->distance - 5) - hit->normal * 0.01F : down * -5;
        }
        const double gap = true_gap(a.pieces, b.at(offset));
        const std::vector manifolds = contacts(a, b, {offset});
        if (gap > -manifold_tolerance) {
            EXPECT_TRUE(gap < manifold_tolerance || manifolds.empty());
            return false;
        }

        float least = 0;
        for (const Manifold& manifold : manifolds) {
            check_points(a, b.at(offset), manifold);
            least = std::min(least, deepest(manifold));
        }
        if (a.geometry.is_convex()) {
            EXPECT_EQ(manifolds.size(), 1U);
            EXPECT_NEAR(gap_along(a.pieces[0], b.at(offset), widen(manifolds.at(0).normal)), gap,
                        manifold_tolerance);
            EXPECT_GT(least, gap - manifold_tolerance);
        } else {
            EXPECT_LT(least, gap + manifold_tolerance);
            EXPECT_GT(least, gap - manifold_tolerance);
        }
        return true;
    });
}

TEST_P(Pairs, AtSpeedStopWhereTheyMeetAndNowhereElse) {
    repeat([&] {
        const Solid a = first();
        const Solid b = second();
        const auto [start, direction, distance] = draw_way();
        const Vec3 travel = direction * distance;
        if (true_gap(a.pieces, b.at(start)) < 0.05 ||
            (a.geometry.shape == Shape::heightfield && (inverse(a.rotation) * start).y < 0.5F)) {
            return false;
        }

        // The share of the travel that the contacts let through.
        float share = 1;
        for (const Manifold& manifold : contacts(a, b, {start, travel, 0.02F})) {
            if (const float closing = -dot(manifold.normal, travel); closing > 1e-3F) {
                share = std::min(share, deepest(manifold) / closing);
            }
        }
        const DVec3 moved = widen(travel * share);
        const double least = true_gap(a.pieces, b.at(start).swept({}, moved));
        EXPECT_GT(least, -0.02);
        EXPECT_TRUE(share == 1 || least < 0.04) << least;
        return share < 1;
    });
}

constexpr std::array all_shapes{Shape::sphere, Shape::box,  Shape::capsule,
                                Shape::hull,   Shape::mesh, Shape::heightfield};

std::string name_of(Shape shape) {
    return std::array{"Sphere", "Box", "Capsule", "Hull", "Mesh", "HeightField"}.at(
        static_cast<std::size_t>(shape));
}

INSTANTIATE_TEST_SUITE_P(All, Rays, testing::ValuesIn(all_shapes),
                         [](const auto& test) { return name_of(test.param); });
INSTANTIATE_TEST_SUITE_P(All, Pairs,
                         testing::Combine(testing::ValuesIn(all_shapes),
                                          testing::ValuesIn(all_shapes.begin(),
                                                            all_shapes.begin() + 4)),
                         [](const auto& test) {
                             return name_of(std::get<0>(test.param)) +
                                    name_of(std::get<1>(test.param));
                         });

} // namespace
} // namespace orrery::physics
