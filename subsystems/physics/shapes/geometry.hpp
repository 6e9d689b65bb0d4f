// What follows from a collider's shape: its size, its mass and its bounds. All of shapes/ is pure
// geometry, in floats relative to a shape's origin, and serves any thread.
#pragma once

#include "bounds.hpp"

#include <orrery/components/physics.hpp>

#include <array>
#include <functional>
#include <memory>

namespace orrery::physics {

/// The prepared form of a hull, a mesh or a height field.
struct ShapeData;

/// A collider's shape at its transform's scale, around the collider's origin.
struct Geometry {
    Shape shape = Shape::sphere;

    /// A sphere has its radius in all three. A capsule has it in x and z, and in y half the length
    /// of the line between its caps' centres.
    Vec3 half_extents;

    std::shared_ptr<const ShapeData> data;

    [[nodiscard]] float radius() const { return half_extents.x; }

    /// The others have no inside, and cannot be dynamic.
    [[nodiscard]] bool is_convex() const {
        return shape != Shape::mesh && shape != Shape::heightfield;
    }
};

struct MassProperties {
    float volume = 0;
    Vec3 centre;
    Mat3 inertia; ///< Around the centre, for each kilogram.
};

/// Of a convex shape.
MassProperties mass_properties(const Geometry& geometry);

/// Around the shape once it is turned.
Bounds bounds_of(const Geometry& geometry, Quat rotation);

/// The distance from the origin to the farthest point.
float reach(const Geometry& geometry);

struct Ball {
    Vec3 centre;
    float radius = 0;
};

/// A large ball inside a convex shape.
Ball core_of(const Geometry& geometry);

/// Of a mesh or a height field; zero for any other shape.
std::size_t surface_size(const Geometry& geometry);

/// Visits lines that show the shape to a person.
void each_line(const Geometry& geometry, const std::function<void(Vec3, Vec3)>& visit);

/// Visits the surface of a hull, a mesh or a height field, counter-clockwise from outside.
void each_triangle(const Geometry& geometry,
                   const std::function<void(const std::array<Vec3, 3>&)>& visit);

} // namespace orrery::physics
