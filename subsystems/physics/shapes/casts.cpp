#include "casts.hpp"

#include "distance.hpp"
#include "proximity.hpp"
#include "shape_data.hpp"

namespace orrery::physics {
namespace {

using Hit = std::optional<SurfaceHit>;

/// A direction that dips below a plane by a smaller sine than this runs along it.
constexpr float least_dip = 1e-5F;

/// A hit that is steeper than this sine is too firm to be a mere brush.
constexpr float brushing_dip = 0.1F;

Hit turned(Hit hit, Quat rotation) {
    if (hit) {
        hit->point = rotation * hit->point;
        hit->normal = rotation * hit->normal;
    }
    return hit;
}

Hit ray_to_sphere(float radius, Vec3 start, Vec3 direction, float distance) {
    const DVec3 from = widen(start);
    const DVec3 along = normalize(widen(direction));
    const double square = double{radius} * radius;
    if (dot(from, from) <= square) {
        return SurfaceHit{start, -direction, 0};
    }
    const double middle = -dot(from, along);
    const DVec3 nearest = from + along * middle;
    if (middle < 0 || dot(nearest, nearest) > square) {
        return std::nullopt;
    }
    const double way = middle - std::sqrt(square - dot(nearest, nearest));
    const DVec3 point = from + along * way;
    return way <= distance ? Hit({narrow(point), narrow(normalize(point)), static_cast<float>(way)})
                           : std::nullopt;
}

Hit ray_to_polyhedron(const Convex& target, Vec3 start, Vec3 direction, float distance) {
    Interval inside{0, distance};
    Vec3 normal = -direction;
    for (const Face& face : target.faces) {
        const double height = dot(widen(face.normal), widen(start)) - face.offset;
        const double closing = -dot(widen(face.normal), widen(direction));
        if (closing > 0 && height > inside.enter * closing) {
            inside.enter = height / closing;
            normal = face.normal;
        } else if (closing < 0) {
            inside.leave = std::min(inside.leave, height / closing);
        }
        if (inside.empty() || (closing == 0 && height > 0)) {
            return std::nullopt;
        }
    }
    return SurfaceHit{narrow(widen(start) + widen(direction) * inside.enter), normal,
                      static_cast<float>(inside.enter)};
}

Hit ray_to_convex(const Convex& target, Vec3 start, Vec3 direction, float distance) {
    if (!target.faces.empty()) {
        return ray_to_polyhedron(target, start, direction, distance);
    }
    const std::array<Vec3, 1> point{};
    const Hit hit = first_touch(target, {point}, start, direction, distance);
    return hit && hit->distance == 0 ? SurfaceHit{start, -direction, 0} : hit;
}

/// Two triangles work out the side of their shared edge from the same products, so no ray slips
/// between them.
Hit ray_to_triangle(const Triangle& triangle, Vec3 start, Vec3 direction, float distance) {
    const DVec3 along = widen(direction);
    const DVec3 a = widen(triangle.corners[0]) - widen(start);
    const DVec3 b = widen(triangle.corners[1]) - widen(start);
    const DVec3 c = widen(triangle.corners[2]) - widen(start);
    const auto [least, most] = std::ranges::minmax(
        {dot(along, cross(a, b)), dot(along, cross(b, c)), dot(along, cross(c, a))});
    const DVec3 normal = cross(b - a, c - a);
    const double slope = dot(normal, along);
    if ((least < 0 && most > 0) || slope == 0) {
        return std::nullopt;
    }
    const double way = dot(normal, a) / slope;
    if (way < 0 || way > distance) {
        return std::nullopt;
    }
    return SurfaceHit{narrow(widen(start) + along * way),
                      narrow(normalize(slope < 0 ? normal : -normal)), static_cast<float>(way)};
}

/// Whether `shape` starts no lower than flush with a face of `owner`, and does not move toward it.
bool glides_over(const Convex& owner, const Convex& shape, Vec3 start, Vec3 direction) {
    return std::ranges::any_of(owner.faces, [&](const Face& face) {
        return dot(face.normal, direction) > -least_dip &&
               gap_above(face, shape, start) > -touching;
    });
}

/// Whether a round shape would only brush an edge or another round shape, however far it went on.
bool brushes(const Convex& target, const Convex& shape, Vec3 start, Vec3 direction,
             const SurfaceHit& hit) {
    const float radii = target.radius + shape.radius;
    if (radii <= touching || dot(hit.normal, direction) < -brushing_dip) {
        return false;
    }
    const DVec3 onward = widen(direction) * (hit.distance + radii + touching / least_dip);
    return core_gap(target, shape, widen(start), onward).distance > radii - touching;
}

/// A shape that lands on the very rim of a face of `owner` has landed on that face.
Vec3 gentlest_normal(const Convex& owner, const Convex& shape, Vec3 offset, Vec3 direction,
                     Vec3 normal) {
    for (const Face& face : owner.faces) {
        const float slope = dot(face.normal, direction);
        if (slope <= -least_dip && slope > dot(normal, direction) &&
            gap_above(face, shape, offset) > -touching) {
            normal = face.normal;
        }
    }
    return normal;
}

Hit shape_to_convex(const Convex& target, const Convex& shape, Vec3 start, Vec3 direction,
                    float distance) {
    Hit hit = first_touch(target, shape, start, direction, distance);
    if (!hit || dot(hit->normal, direction) > -least_dip ||
        glides_over(target, shape, start, direction) ||
        glides_over(shape, target, -start, -direction) ||
        brushes(target, shape, start, direction, *hit)) {
        return std::nullopt;
    }

    const Vec3 end = start + direction * hit->distance;
    hit->normal = gentlest_normal(target, shape, end, direction, hit->normal);
    hit->normal = -gentlest_normal(shape, target, -end, -direction, -hit->normal);
    return hit;
}

Hit shape_to_triangle(const Surface& surface, const Triangle& triangle, const Convex& shape,
                      Vec3 start, Vec3 direction, float distance) {
    const ConvexTriangle target(triangle.corners);
    Hit hit = shape_to_convex(target, shape, start, direction, distance);
    if (hit && surface.hides(triangle, hit->point, hit->normal)) {
        const Vec3 centre = start + shape.ball.centre + direction * hit->distance;
        const Face& front = target.faces[0];
        hit->normal = dot(front.normal, centre) < front.offset ? -front.normal : front.normal;
        if (dot(hit->normal, direction) > -least_dip) {
            return std::nullopt;
        }
    }
    return hit;
}

/// `cast` takes a triangle and the distance to beat.
template <class Cast> Hit nearest_hit(const Surface& surface, Sweep sweep, const Cast& cast) {
    Hit best;
    const auto visit = [&](const Triangle& triangle) {
        const Hit hit = cast(triangle, static_cast<float>(sweep.limit));
        if (hit && (!best || hit->distance < best->distance)) {
            best = hit;
            sweep.limit = hit->distance;
        }
    };
    surface.walk(sweep, std::cref(visit));
    return best;
}

} // namespace

Hit cast_ray(const Posed& target, Vec3 start, Vec3 direction, float distance) {
    if (target.geometry.shape == Shape::sphere) {
        return ray_to_sphere(target.geometry.radius(), start, direction, distance);
    }
    const Vec3 from = inverse(target.rotation) * start;
    const Vec3 along = inverse(target.rotation) * direction;
    if (target.geometry.is_convex()) {
        return turned(ray_to_convex(ConvexShape(target.geometry), from, along, distance),
                      target.rotation);
    }
    const auto cast = [&](const Triangle& triangle, float limit) {
        return ray_to_triangle(triangle, from, along, limit);
    };
    const Sweep sweep = Sweep::of({{}, {}}, from, along, distance);
    return turned(nearest_hit(*target.geometry.data->surface, sweep, cast), target.rotation);
}

Hit cast_shape(const Posed& target, const Posed& shape, Vec3 start, Vec3 direction,
               float distance) {
    const Quat to_target = inverse(target.rotation);
    const ConvexShape moving(shape.geometry, to_target * shape.rotation);
    const Vec3 from = to_target * start;
    const Vec3 along = to_target * direction;
    if (target.geometry.is_convex()) {
        return turned(shape_to_convex(ConvexShape(target.geometry), moving, from, along, distance),
                      target.rotation);
    }
    const Surface& surface = *target.geometry.data->surface;
    const auto cast = [&](const Triangle& triangle, float limit) {
        return shape_to_triangle(surface, triangle, moving, from, along, limit);
    };
    const Sweep sweep = Sweep::of(moving.bounds(), from, along, distance);
    return turned(nearest_hit(surface, sweep, cast), target.rotation);
}

Hit find_gap(const Posed& target, const Posed& shape, Vec3 offset, float margin) {
    const Quat to_target = inverse(target.rotation);
    const ConvexShape other(shape.geometry, to_target * shape.rotation);
    const Vec3 position = to_target * offset;

    Hit best;
    const auto measure = [&](const Convex& part) {
        const SurfaceHit gap = gap_between(part, other, position);
        if (best ? gap.distance < best->distance : gap.distance <= margin) {
            best = gap;
        }
    };
    if (target.geometry.is_convex()) {
        measure(ConvexShape(target.geometry));
    } else {
        const auto visit = [&](const Triangle& triangle) {
            measure(ConvexTriangle(triangle.corners));
        };
        const Bounds near = inflate(other.bounds(), std::clamp(margin, 0.0F, 1e30F));
        const Sweep place = Sweep::of(near, position, {}, 0);
        target.geometry.data->surface->walk(place, std::cref(visit));
    }
    return turned(best, target.rotation);
}

} // namespace orrery::physics
