#include "queries.hpp"

namespace orrery::bullet {
namespace {

constexpr double longest_query = 1e13;

double distance_of(float distance) {
    if (distance >= 0) {
        return std::min<double>(distance, longest_query);
    }
    throw Error("a query's distance must be zero or more");
}

Way way_of(Vec3 direction, float distance) {
    if (!is_finite(to_bullet(direction)) || direction == Vec3{}) {
        throw Error("a query's direction must be finite, and not zero");
    }
    return {to_bullet(direction).normalized(), distance_of(distance)};
}

btTransform checked_pose(const Transform& transform) {
    const Quat q = transform.rotation;
    if (!is_finite(to_bullet(transform.position))) {
        throw Error("a query's position must be finite");
    }
    if (!is_finite({q.x, q.y, q.z}) || !std::isfinite(q.w)) {
        throw Error("a query's rotation must be finite");
    }
    return to_bullet(transform);
}

/// A probe's shape, where it starts.
struct Placed {
    Placed(Shapes& shapes, const Probe& probe)
        : geometry(shapes.geometry_of(probe.collider, probe.transform.scale)),
          pose(checked_pose(probe.transform)) {
        if (!geometry->is_convex()) {
            throw Error("a query's shape must be a sphere, a box, a capsule or a hull");
        }
        geometry->shape->getAabb(pose, bounds.tMins(), bounds.tMaxs());
    }

    std::shared_ptr<const Geometry> geometry;
    btTransform pose;
    btDbvtVolume bounds{};
};

class HitList {
public:
    explicit HitList(const ColliderFilter& filter) : filter_(filter) {}

    [[nodiscard]] bool sees(const Part& part) const {
        return filter_.ignore != part.entity && filter_.ignore != part.body->plan.entity &&
               (filter_.mask == 0 || (part.collider.layer & filter_.mask) != 0) &&
               (!part.collider.sensor || (filter_.flags & ORR_FILTER_SENSORS) != 0);
    }

    void add(const Part& part, const std::optional<Meeting>& found) {
        if (found) {
            hits_.push_back({part.entity, part.body->plan.entity, to_dvec3(found->point),
                             to_vec3(found->normal), to_float(found->distance)});
        }
    }

    std::vector<Hit> sorted() && {
        std::ranges::sort(
            hits_, {}, [](const Hit& hit) { return std::pair(hit.distance, hit.collider.slot); });
        return std::move(hits_);
    }

private:
    ColliderFilter filter_;
    std::vector<Hit> hits_;
};

} // namespace

std::vector<Hit> hits_of(const Bodies& bodies, const Ray& ray) {
    const Way way = way_of(ray.direction, ray.distance);
    const btVector3 origin = checked_pose({ray.origin}).getOrigin();
    HitList list(ray.filter);
    bodies.each_along(btDbvtVolume::FromCR(origin, 0), way, [&](const Part& part) {
        if (list.sees(part)) {
            list.add(part, cast_ray(part.posed(), origin, way));
        }
    });
    return std::move(list).sorted();
}

std::vector<Hit> hits_of(const Bodies& bodies, Shapes& shapes, const Probe& probe) {
    const Placed shape(shapes, probe);
    const Way way = way_of(probe.direction, probe.distance);
    HitList list(probe.filter);
    bodies.each_along(shape.bounds, way, [&](const Part& part) {
        if (list.sees(part)) {
            list.add(part, cast_shape(part.posed(), shape.geometry->convex(), shape.pose, way));
        }
    });
    return std::move(list).sorted();
}

std::vector<Hit> overlaps_of(const Bodies& bodies, Shapes& shapes, const Probe& probe) {
    Placed shape(shapes, probe);
    const double most = distance_of(probe.distance);
    shape.bounds.Expand(splat(most));
    HitList list(probe.filter);
    bodies.each_near(shape.bounds, [&](const Part& part) {
        if (list.sees(part)) {
            list.add(part, find_gap(part.posed(), shape.geometry->convex(), shape.pose, most));
        }
    });
    return std::move(list).sorted();
}

} // namespace orrery::bullet
