// Makes shapes through the library, from models and height fields that lie in memory.
#pragma once

#include "subsystems/physics/shapes/casts.hpp"
#include "subsystems/physics/shapes/shape_library.hpp"
#include "tests/subsystems/physics/draws.hpp"

#include <orrery/heightfield.hpp>
#include <orrery/model.hpp>

#include <atomic>
#include <numeric>
#include <vector>

namespace orrery::physics {

inline constexpr Vec3 unscaled{1, 1, 1};

inline Geometry ball(float radius) {
    return {Shape::sphere, all_parts(radius)};
}

inline Geometry box(Vec3 half) {
    return {Shape::box, half};
}

inline Geometry capsule(float radius, float half_height) {
    return {Shape::capsule, {radius, half_height, radius}};
}

inline std::vector<Vec3> box_corners(Vec3 half) {
    std::vector<Vec3> corners;
    for (const float x : {-1.0F, 1.0F}) {
        for (const float y : {-1.0F, 1.0F}) {
            corners.push_back(half * Vec3{x, y, -1});
            corners.push_back(half * Vec3{x, y, 1});
        }
    }
    return corners;
}

/// The corners of the triangles of a square grid of heights, laid out as a height field's are.
inline std::vector<Vec3> grid_triangles(const std::vector<float>& heights, int side, Vec3 half) {
    const auto at = [&](int x, int z) {
        const auto across = [&](int i) {
            return 2 * static_cast<float>(i) / static_cast<float>(side - 1) - 1;
        };
        return half * Vec3{across(x), heights[z * side + x], across(z)};
    };
    std::vector<Vec3> corners;
    for (int z = 0; z + 1 < side; ++z) {
        for (int x = 0; x + 1 < side; ++x) {
            corners.insert(corners.end(), {at(x, z), at(x, z + 1), at(x + 1, z + 1), at(x, z),
                                           at(x + 1, z + 1), at(x + 1, z)});
        }
    }
    return corners;
}

inline std::vector<Vec3> triangles_of(const Geometry& geometry) {
    std::vector<Vec3> corners;
    each_triangle(geometry, [&](const std::array<Vec3, 3>& triangle) {
        corners.insert(corners.end(), triangle.begin(), triangle.end());
    });
    return corners;
}

inline std::vector<Manifold> manifolds_of(const Posed& a, const Posed& b,
                                          const Encounter& encounter) {
    std::array<Manifold, max_manifolds> manifolds;
    const std::uint32_t count = collide(a, b, encounter, manifolds);
    return {manifolds.begin(), manifolds.begin() + count};
}

inline float deepest(const Manifold& manifold) {
    return std::ranges::min(manifold.points(), {}, &ManifoldPoint::separation).separation;
}

/// Every file but "missing" holds the latest model or height field.
class Workshop {
public:
    Workshop() {
        table.instance = this;
        table.release = [](const orr_resources*, std::uint64_t) {};
        table.acquire = [](const orr_resources* self, orr_str name, orr_str layout,
                           orr_resource* resource, orr_error* error) {
            auto& shop = *static_cast<Workshop*>(self->instance);
            ++shop.loads;
            resource->data = view(layout) == ORR_MODEL_ID ? static_cast<const void*>(&shop.model_)
                                                          : &shop.field_;
            return guard(error, [&] {
                if (view(name) == "missing") {
                    throw Error("there is no such file");
                }
            });
        };
        placements = {{.to_model = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}};
    }

    /// Each three points are a triangle.
    Geometry from_points(Shape shape, const std::vector<Vec3>& points, Vec3 scale = unscaled) {
        positions_.clear();
        for (const Vec3 point : points) {
            positions_.insert(positions_.end(), {point.x, point.y, point.z});
        }
        indices_.resize(points.size() / 3 * 3);
        std::iota(indices_.begin(), indices_.end(), 0);
        primitive_ = {.positions = positions_.data(),
                      .indices = indices_.data(),
                      .vertex_count = static_cast<std::uint32_t>(points.size()),
                      .index_count = static_cast<std::uint32_t>(indices_.size()),
                      .topology = ORR_TOPOLOGY_TRIANGLES};
        model_ = {.placement_count = static_cast<std::uint32_t>(placements.size()),
                  .placements = placements.data(),
                  .meshes = &mesh_,
                  .primitives = &primitive_};
        return library.geometry_of({.shape = shape}, std::to_string(++files_), scale);
    }

    /// A mesh or a height field.
    Geometry from_heights(Shape shape, const std::vector<float>& heights, int side, Vec3 half,
                          Vec3 scale = unscaled) {
        if (shape == Shape::mesh) {
            return from_points(shape, grid_triangles(heights, side, half), scale);
        }
        const auto lines = static_cast<std::uint32_t>(side);
        field_ = {.columns = lines, .rows = lines, .heights = heights.data()};
        return library.geometry_of({.shape = shape, .half_extents = half}, std::to_string(++files_),
                                   scale);
    }

    Geometry level(Shape shape, int side, float half) {
        return from_heights(shape, std::vector<float>(std::size_t{1} * side * side), side,
                            {half, 1, half});
    }

    std::vector<orr_placement> placements;
    std::atomic<int> loads = 0;
    orr_resources table{};
    ShapeLibrary library{Resources(table)};

private:
    std::vector<float> positions_;
    std::vector<std::uint32_t> indices_;
    orr_primitive primitive_{};
    orr_mesh mesh_{0, 1};
    orr_model model_{};
    orr_heightfield field_{};
    int files_ = 0;
};

} // namespace orrery::physics
