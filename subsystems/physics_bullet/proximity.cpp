#include "proximity.hpp"

#include <BulletCollision/CollisionShapes/btSphereShape.h>
#include <BulletCollision/CollisionShapes/btTriangleShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkPairDetector.h>
#include <BulletCollision/NarrowPhaseCollision/btPointCollector.h>
#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>
#include <BulletCollision/NarrowPhaseCollision/btVoronoiSimplexSolver.h>

namespace orrery::bullet {
namespace {

/// A cast ends this near its target.
constexpr double arrived = 1e-6;

/// The sine of the flattest angle at which a shape closes on a surface.
constexpr double least_closing = 1e-4;

constexpr int most_advances = 64;

/// A path asks for triangles in this many pieces if it crosses a whole surface.
constexpr double most_pieces = 64;

using Found = std::optional<Meeting>;

// From here to the public functions, everything is in the target's frame.

Meeting gap_between(const btConvexShape& target, const btConvexShape& shape,
                    const btTransform& pose) {
    btVoronoiSimplexSolver simplex;
    btGjkEpaPenetrationDepthSolver depth;
    btGjkPairDetector detector(&shape, &target, &simplex, &depth);
    btGjkPairDetector::ClosestPointInput input;
    input.m_transformA = pose;
    input.m_transformB.setIdentity();
    btPointCollector nearest;
    detector.getClosestPoints(input, nearest, nullptr);
    if (nearest.m_hasResult) {
        return {nearest.m_pointInWorld, nearest.m_normalOnBInWorld, nearest.m_distance};
    }

    // Bullet gives up on cores that coincide, and then one way out is as good as another.
    const btVector3 normal(0, 1, 0);
    const btVector3 top = target.localGetSupportingVertex(normal);
    const btVector3 bottom = pose * shape.localGetSupportingVertex(-normal * pose.getBasis());
    return {top, normal, bottom.y() - top.y()};
}

/// Conservative advancement: the shape moves to the plane that parts the two, until none is left.
Found advance(const btConvexShape& target, const btConvexShape& shape, const btTransform& pose,
              const Way& way, double least_rate) {
    double gone = 0;
    for (int i = 0; i < most_advances && gone <= way.distance; ++i) {
        const Meeting gap = gap_between(target, shape, shifted(pose, way.direction * gone));
        const double rate = -gap.normal.dot(way.direction);
        if (rate <= least_rate) {
            break;
        }
        if (gap.distance <= arrived) {
            return Meeting{gap.point, gap.normal, gone};
        }
        gone += gap.distance / rate;
    }
    return std::nullopt;
}

btTriangleShape triangle_at(const btVector3* corners) {
    btTriangleShape triangle(corners[0], corners[1], corners[2]);
    triangle.setMargin(0);
    return triangle;
}

void keep_nearer(Found& best, const Found& other) {
    if (other && (!best || other->distance < best->distance)) {
        best = other;
    }
}

/// The nearest of what `cast` finds on the triangles that a moving box passes.
template <class Cast>
Found walk_surface(const Geometry& surface, const btVector3& low, const btVector3& high,
                   const Way& way, const Cast& cast) {
    btVector3 least;
    btVector3 most;
    surface.shape->getAabb(btTransform::getIdentity(), least, most);
    const double size = (most - least).length();
    const double middle = ((least + most - low - high) / 2).dot(way.direction);
    const double reach = (size + (high - low).length()) / 2;
    const double piece = 2 * reach / most_pieces;

    Found best;
    for (int i = 0; i < most_pieces; ++i) {
        const double begin = std::max(middle - reach + i * piece, 0.0);
        const double end = std::min(middle - reach + (i + 1) * piece, way.distance);
        if (begin > end || (best && best->distance < begin)) {
            continue;
        }
        const btVector3 centre = way.direction * ((begin + end) / 2);
        const btVector3 half = way.direction.absolute() * ((end - begin) / 2) + splat(arrived);
        surface.each_triangle(low + centre - half, high + centre + half,
                              [&](btVector3* corners) { keep_nearer(best, cast(corners)); });
    }
    return best;
}

Found ray_to_triangle(btVector3* corners, const btVector3& origin, const Way& way) {
    struct Callback : btTriangleRaycastCallback {
        using btTriangleRaycastCallback::btTriangleRaycastCallback;
        Found found;

        btScalar reportHit(const btVector3& normal, btScalar fraction, int /*part*/,
                           int /*index*/) override {
            found = {m_from.lerp(m_to, fraction), normal, m_from.distance(m_to) * fraction};
            return fraction;
        }
    } callback(origin, origin + way.direction * way.distance);
    callback.processTriangle(corners, 0, 0);
    return callback.found;
}

Found in_world(const Found& found, const Posed& target) {
    if (!found) {
        return std::nullopt;
    }
    return Meeting{target.pose * found->point, target.pose.getBasis() * found->normal,
                   found->distance};
}

Way seen_from(const Posed& target, const Way& way) {
    return {way.direction * target.pose.getBasis(), way.distance};
}

} // namespace

Found find_gap(const Posed& target, const btConvexShape& shape, const btTransform& pose,
               double most) {
    const btTransform place = target.pose.inverseTimes(pose);
    Found best;
    if (target.geometry.is_convex()) {
        best = gap_between(target.geometry.convex(), shape, place);
    } else {
        btVector3 low;
        btVector3 high;
        shape.getAabb(place, low, high);
        target.geometry.each_triangle(low - splat(most), high + splat(most), [&](btVector3* at) {
            keep_nearer(best, gap_between(triangle_at(at), shape, place));
        });
    }
    return best && best->distance <= most ? in_world(best, target) : std::nullopt;
}

Found cast_shape(const Posed& target, const btConvexShape& shape, const btTransform& pose,
                 const Way& way) {
    const btTransform place = target.pose.inverseTimes(pose);
    const Way local = seen_from(target, way);
    if (target.geometry.is_convex()) {
        return in_world(advance(target.geometry.convex(), shape, place, local, least_closing),
                        target);
    }
    btVector3 low;
    btVector3 high;
    shape.getAabb(place, low, high);
    const auto cast = [&](btVector3* corners) {
        return advance(triangle_at(corners), shape, place, local, least_closing);
    };
    return in_world(walk_surface(target.geometry, low, high, local, cast), target);
}

Found cast_ray(const Posed& target, const btVector3& origin, const Way& way) {
    const btVector3 start = target.pose.invXform(origin);
    const Way local = seen_from(target, way);
    if (!target.geometry.is_convex()) {
        const auto cast = [&](btVector3* corners) {
            return ray_to_triangle(corners, start, local);
        };
        return in_world(walk_surface(target.geometry, start, start, local, cast), target);
    }

    const btSphereShape point(0);
    const btTransform place = shifted(btTransform::getIdentity(), start);
    if (gap_between(target.geometry.convex(), point, place).distance < 0) {
        return Meeting{origin, -way.direction, 0};
    }
    return in_world(advance(target.geometry.convex(), point, place, local, 0), target);
}

} // namespace orrery::bullet
