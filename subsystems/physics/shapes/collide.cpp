#include "pairs.hpp"

namespace orrery::physics {
namespace {

/// The first shape is the one that the pair's function wants first.
std::uint32_t collide_in_order(const Posed& a, const Posed& b, const Encounter& encounter,
                               std::span<Manifold, max_manifolds> manifolds) {
    if (a.geometry.shape == Shape::box && b.geometry.shape == Shape::sphere) {
        return collide_box_and_sphere(a, b, encounter, manifolds[0]);
    }
    if (a.geometry.is_convex()) {
        return collide_convex(a, b, encounter, manifolds[0]);
    }
    return b.geometry.is_convex() ? collide_surface(a, b, encounter, manifolds) : 0;
}

} // namespace

std::uint32_t collide(const Posed& a, const Posed& b, const Encounter& encounter,
                      std::span<Manifold, max_manifolds> manifolds) {
    const Shape first = a.geometry.shape;
    const Shape second = b.geometry.shape;
    if (first == Shape::sphere && second == Shape::sphere) {
        return collide_spheres(a.geometry.radius(), b.geometry.radius(), encounter, manifolds[0]);
    }
    if (first == Shape::box && second == Shape::box) {
        return collide_boxes(a, b, encounter, manifolds[0]);
    }
    if (first != Shape::sphere && b.geometry.is_convex()) {
        return collide_in_order(a, b, encounter, manifolds);
    }

    const std::uint32_t count = collide_in_order(b, a, reversed(encounter), manifolds);
    for (Manifold& manifold : manifolds.first(count)) {
        swap_shapes(manifold, -encounter.offset);
    }
    return count;
}

} // namespace orrery::physics
