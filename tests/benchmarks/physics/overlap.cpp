#include "overlap.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace orrery::bench {
namespace {

struct Placed {
    Placed(const layouts::Solid& solid, const Pose& pose)
        : centre(pose.position),
          axes{pose.rotation * DVec3{1, 0, 0}, pose.rotation * DVec3{0, 1, 0},
               pose.rotation * DVec3{0, 0, 1}},
          halves{solid.half_extents.x, solid.half_extents.y, solid.half_extents.z},
          radius(solid.radius),
          reach(solid.is_sphere() ? radius : length(widen(solid.half_extents))) {}

    DVec3 centre;
    std::array<DVec3, 3> axes;
    std::array<double, 3> halves;
    double radius;
    double reach; ///< No point is farther from the centre.
};

/// Negative inside the solid.
double distance_to(const Placed& solid, DVec3 point) {
    if (solid.radius > 0) {
        return length(point - solid.centre) - solid.radius;
    }
    double outside_squared = 0;
    double farthest_face = std::numeric_limits<double>::lowest();
    for (std::size_t i = 0; i < 3; ++i) {
        const double past = std::abs(dot(point - solid.centre, solid.axes[i])) - solid.halves[i];
        outside_squared += past > 0 ? past * past : 0;
        farthest_face = std::max(farthest_face, past);
    }
    return std::sqrt(outside_squared) + std::min(farthest_face, 0.0);
}

/// The least overlap along the 15 axes that can separate two boxes.
double depth_of_boxes(const Placed& a, const Placed& b) {
    double least = std::numeric_limits<double>::max();
    const auto try_axis = [&](DVec3 axis) {
        double depth = -std::abs(dot(b.centre - a.centre, axis));
        for (std::size_t i = 0; i < 3; ++i) {
            depth += a.halves[i] * std::abs(dot(a.axes[i], axis)) +
                     b.halves[i] * std::abs(dot(b.axes[i], axis));
        }
        if (length(axis) > 1e-6) {
            least = std::min(least, depth / length(axis));
        }
    };
    for (std::size_t i = 0; i < 3; ++i) {
        try_axis(a.axes[i]);
        try_axis(b.axes[i]);
        for (const DVec3 edge : b.axes) {
            try_axis(cross(a.axes[i], edge));
        }
    }
    return least;
}

/// The shortest move that parts them; not positive if they are apart.
double depth_of(const Placed& a, const Placed& b) {
    if (length(b.centre - a.centre) > a.reach + b.reach) {
        return 0;
    }
    if (a.radius > 0) {
        return a.radius - distance_to(b, a.centre);
    }
    return b.radius > 0 ? b.radius - distance_to(a, b.centre) : depth_of_boxes(a, b);
}

} // namespace

Overlap measure_overlap(const layouts::Layout& layout, std::span<const Pose> poses) {
    std::vector<Placed> placed;
    placed.reserve(layout.statics.size() + poses.size());
    for (const layouts::Solid& solid : layout.statics) {
        placed.emplace_back(solid, Pose{.position = widen(solid.position)});
    }

    Overlap overlap;
    std::size_t pairs = 0;
    for (std::size_t i = 0; i < poses.size(); ++i) {
        const Placed body(layout.bodies.at(i), poses[i]);
        for (const Placed& other : placed) {
            if (const double depth = depth_of(body, other); depth > 0) {
                overlap.deepest = std::max(overlap.deepest, depth);
                overlap.mean += depth;
                ++pairs;
            }
        }
        placed.push_back(body);
    }
    overlap.mean /= static_cast<double>(std::max<std::size_t>(pairs, 1));
    return overlap;
}

} // namespace orrery::bench
