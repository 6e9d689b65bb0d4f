// Bullet's shapes for colliders, and what they weigh.
#pragma once

#include "convert.hpp"

#include <orrery/physics.hpp>
#include <orrery/resources.hpp>

#include <BulletCollision/CollisionShapes/btConvexShape.h>
#include <BulletCollision/CollisionShapes/btTriangleMesh.h>

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>

namespace orrery::bullet {

/// A collider's shape at its scale.
struct Geometry {
    std::unique_ptr<btTriangleMesh> mesh;
    std::vector<double> heights;
    std::unique_ptr<btCollisionShape> shape; ///< It may point into the two above.
    std::vector<Triangle> faces;             ///< Of a hull.

    /// The rest is for convex shapes. Bullet's own inertias are those of bounding boxes.
    double volume = 0;
    btVector3 centre{0, 0, 0};
    btMatrix3x3 inertia = btMatrix3x3::getIdentity(); ///< Of one kilogram, around the centre.
    double inner_radius = 0;                          ///< Of the largest ball around the centre.

    [[nodiscard]] bool is_convex() const { return shape->isConvex(); }
    [[nodiscard]] const btConvexShape& convex() const {
        return static_cast<const btConvexShape&>(*shape);
    }

    /// Visits the triangles of a mesh or a height field that may lie between two corners.
    void each_triangle(const btVector3& low, const btVector3& high,
                       const std::function<void(btVector3* corners)>& visit) const;

    /// The surface of a hull, a mesh or a height field; empty for any other shape.
    [[nodiscard]] std::vector<Triangle> triangles() const;
};

/// The inertia of one kilogram at `offset`.
btMatrix3x3 inertia_of_point(const btVector3& offset);

/// Shares shapes among the colliders of one engine.
class Shapes {
public:
    Shapes(World world, Resources resources) : world_(world), resources_(resources) {}

    /// Any thread. Throws if the collider has no usable shape.
    std::shared_ptr<const Geometry> geometry_of(const Collider& collider, Vec3 scale);

private:
    using Key = std::tuple<Shape, std::string, double, double, double>;

    std::shared_ptr<const Geometry> share(Shape shape, std::string_view file,
                                          const btVector3& size);
    void purge();

    World world_;
    Resources resources_;
    std::mutex mutex_;
    std::map<Key, std::shared_ptr<const Geometry>> shared_;
    std::size_t next_purge_ = 0;
    std::size_t bytes_ = 0;
};

} // namespace orrery::bullet
