#include "shape_library.hpp"

namespace orrery::physics {

Geometry ShapeLibrary::geometry_of(const Collider& collider, std::string_view /*file*/,
                                   Vec3 scale) {
    if (collider.shape != Shape::sphere && collider.shape != Shape::box) {
        throw Error("its shape is neither a sphere nor a box");
    }
    const Vec3 factor = absolute(scale);
    const Vec3 half = collider.shape == Shape::sphere
                          ? all_parts(collider.radius * std::max({factor.x, factor.y, factor.z}))
                          : collider.half_extents * factor;
    if (std::min({half.x, half.y, half.z}) <= 0) {
        throw Error("its size is not above zero");
    }
    return {collider.shape, lowest(highest(half, all_parts(1e-4F)), all_parts(1e7F))};
}

} // namespace orrery::physics
