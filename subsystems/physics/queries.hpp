#pragma once

#include "broadphase/broadphase.hpp"
#include "shapes/shape_library.hpp"

#include <orrery/physics.hpp>

#include <vector>

namespace orrery::physics {

/// Answers questions about the colliders, on any thread. Each throws if the question is malformed.
class Queries {
public:
    Queries(World world, const Objects& objects, const Broadphase& broadphase, ShapeLibrary& shapes)
        : world_(world), objects_(objects), broadphase_(broadphase), shapes_(shapes) {}

    [[nodiscard]] Hit first_hit(const Ray& ray) const;
    [[nodiscard]] Hit first_hit(const Probe& probe) const;

    /// Nearest first.
    [[nodiscard]] std::vector<Hit> all_hits(const Ray& ray) const;

    /// Deepest first.
    [[nodiscard]] std::vector<Hit> overlaps(const Probe& probe) const;

private:
    class Path;

    /// Calls `found(hit)` for the colliders on the path that `cast(object, start)` hits.
    template <class Cast, class Found>
    void follow(const Path& path, const ColliderFilter& filter, const Cast& cast,
                const Found& found) const;

    template <class Cast>
    Hit nearest(Path path, const ColliderFilter& filter, const Cast& cast) const;

    template <class Cast>
    std::vector<Hit> all(const Path& path, const ColliderFilter& filter, const Cast& cast) const;

    [[nodiscard]] Geometry geometry_of(const Probe& probe) const;

    World world_;
    const Objects& objects_;
    const Broadphase& broadphase_;
    ShapeLibrary& shapes_;
};

} // namespace orrery::physics
