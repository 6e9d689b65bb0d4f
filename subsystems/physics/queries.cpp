#include "queries.hpp"

#include "shapes/casts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace orrery::physics {
namespace {

/// Longer casts are cut to this, so that a float can square their length.
constexpr float longest_cast = 1e13F;

bool sees(const ColliderFilter& filter, const Object& object, Entity body) {
    return (filter.mask == 0 || (filter.mask & object.layer) != 0) &&
           (!object.sensor || (filter.flags & ORR_FILTER_SENSORS) != 0) &&
           filter.ignore != object.entity && filter.ignore != body;
}

bool is_nearer(const Hit& a, const Hit& b) {
    return std::tuple(a.distance, a.collider.slot) < std::tuple(b.distance, b.collider.slot);
}

float checked_distance(float distance) {
    if (std::isnan(distance) || distance < 0) {
        throw Error("a query's distance must be zero or more");
    }
    return std::min(distance, longest_cast);
}

Vec3 checked_direction(Vec3 direction) {
    if (!is_finite(widen(direction)) || direction == Vec3{}) {
        throw Error("a query's direction must be finite, and not zero");
    }
    return narrow(normalize(widen(direction)));
}

Quat checked_rotation(Quat rotation) {
    if (!is_finite(Vec3{rotation.x, rotation.y, rotation.z}) || !std::isfinite(rotation.w)) {
        throw Error("a query's rotation must be finite");
    }
    return normalize(rotation);
}

} // namespace

/// A box on its way along a line.
class Queries::Path {
public:
    Path(DVec3 from, Vec3 along, float length, const Bounds& shape = {{}, {}})
        : origin(from), direction(along), distance(length), shape_(shape), limit_(length) {
        if (!is_finite(from)) {
            throw Error("a query's position must be finite");
        }
    }

    /// From now on it passes over what lies clearly beyond `reached`.
    void cut_at(float reached) {
        limit_ = std::min<double>(limit_, 1.001 * reached + contact_margin);
    }

    [[nodiscard]] bool meets(const Bounds& bounds) const {
        double enters = 0;
        double leaves = limit_;
        for (const auto& [part, wide_part] : axes) {
            const double start = origin.*wide_part;
            const double low = double{bounds.low.*part} - shape_.high.*part - start;
            const double high = double{bounds.high.*part} - shape_.low.*part - start;
            const double rate = direction.*part;
            if (rate == 0) {
                leaves = low <= 0 && high >= 0 ? leaves : -1;
            } else {
                enters = std::max(enters, (rate > 0 ? low : high) / rate);
                leaves = std::min(leaves, (rate > 0 ? high : low) / rate);
            }
        }
        return enters <= leaves;
    }

    DVec3 origin;
    Vec3 direction;
    float distance;

private:
    static constexpr std::array axes{std::pair{&Vec3::x, &DVec3::x}, std::pair{&Vec3::y, &DVec3::y},
                                     std::pair{&Vec3::z, &DVec3::z}};

    Bounds shape_;
    double limit_;
};

template <class Cast, class Found>
void Queries::follow(const Path& path, const ColliderFilter& filter, const Cast& cast,
                     const Found& found) const {
    broadphase_.each([&](const Bounds& bounds) { return path.meets(bounds); },
                     [&](const Object& object) {
                         const Entity body = objects_.body_of(object).entity;
                         if (!sees(filter, object, body)) {
                             return;
                         }
                         const std::optional<SurfaceHit> hit =
                             cast(Posed{object.geometry, object.rotation},
                                  narrow(path.origin - object.position));
                         if (hit) {
                             found(Hit{object.entity, body, object.position + widen(hit->point),
                                       hit->normal, hit->distance});
                         }
                     });
}

// Each collider is asked about the whole path, so that its answer does not depend on the order.
template <class Cast>
Hit Queries::nearest(Path path, const ColliderFilter& filter, const Cast& cast) const {
    Hit first;
    follow(path, filter, cast, [&](const Hit& hit) {
        if (!first || is_nearer(hit, first)) {
            first = hit;
            path.cut_at(hit.distance);
        }
    });
    return first;
}

template <class Cast>
std::vector<Hit> Queries::all(const Path& path, const ColliderFilter& filter,
                              const Cast& cast) const {
    std::vector<Hit> hits;
    follow(path, filter, cast, [&](const Hit& hit) { hits.push_back(hit); });
    std::ranges::sort(hits, is_nearer);
    return hits;
}

Geometry Queries::geometry_of(const Probe& probe) const {
    Geometry geometry = shapes_.geometry_of(probe.collider, world_.text(probe.collider.file.name),
                                            probe.transform.scale);
    if (!geometry.is_convex()) {
        throw Error("a query's shape must be a sphere, a box, a capsule or a hull");
    }
    return geometry;
}

Hit Queries::first_hit(const Ray& ray) const {
    const Path path{ray.origin, checked_direction(ray.direction), checked_distance(ray.distance)};
    return nearest(path, ray.filter, [&](const Posed& target, Vec3 start) {
        return cast_ray(target, start, path.direction, path.distance);
    });
}

std::vector<Hit> Queries::all_hits(const Ray& ray) const {
    const Path path{ray.origin, checked_direction(ray.direction), checked_distance(ray.distance)};
    return all(path, ray.filter, [&](const Posed& target, Vec3 start) {
        return cast_ray(target, start, path.direction, path.distance);
    });
}

Hit Queries::first_hit(const Probe& probe) const {
    const Geometry geometry = geometry_of(probe);
    const Posed shape{geometry, checked_rotation(probe.transform.rotation)};
    const Path path{probe.transform.position, checked_direction(probe.direction),
                    checked_distance(probe.distance), bounds_of(geometry, shape.rotation)};
    return nearest(path, probe.filter, [&](const Posed& target, Vec3 start) {
        return cast_shape(target, shape, start, path.direction, path.distance);
    });
}

std::vector<Hit> Queries::overlaps(const Probe& probe) const {
    const Geometry geometry = geometry_of(probe);
    const Posed shape{geometry, checked_rotation(probe.transform.rotation)};
    const float margin = checked_distance(probe.distance);
    const Path place{
        probe.transform.position, {}, 0, inflate(bounds_of(geometry, shape.rotation), margin)};
    return all(place, probe.filter, [&](const Posed& target, Vec3 offset) {
        return find_gap(target, shape, offset, margin);
    });
}

} // namespace orrery::physics
