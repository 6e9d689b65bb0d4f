#include "casts.hpp"

namespace orrery::physics {

std::optional<SurfaceHit> cast_ray(const Posed& target, Vec3 start, Vec3 direction,
                                   float distance) {
    return cast_shape(target, {Geometry{}, {}}, start, direction, distance);
}

std::optional<SurfaceHit> cast_shape(const Posed& target, const Posed& shape, Vec3 start,
                                     Vec3 direction, float distance) {
    for (float moved = 0; moved <= distance;) {
        const auto gap = find_gap(target, shape, start + direction * moved, distance - moved);
        if (!gap || dot(gap->normal, direction) >= 0) {
            break;
        }
        const float next = moved - gap->distance / dot(gap->normal, direction);
        if (gap->distance < 1e-4F || next == moved) {
            return SurfaceHit{gap->point, gap->normal, moved};
        }
        moved = next;
    }
    return std::nullopt;
}

std::optional<SurfaceHit> find_gap(const Posed& target, const Posed& shape, Vec3 offset,
                                   float margin) {
    std::array<Manifold, max_manifolds> manifolds;
    if (collide(target, shape, {offset, {}, margin}, manifolds) == 0) {
        return std::nullopt;
    }
    const ManifoldPoint point =
        std::ranges::min(manifolds[0].points(), {}, &ManifoldPoint::separation);
    return SurfaceHit{point.anchor, manifolds[0].normal, point.separation};
}

} // namespace orrery::physics
