// Two boxes: the separating-axis test finds the normal, and clipping one face by the other finds
// the points.
#include "matrix.hpp"
#include "pairs.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace orrery::physics {
namespace {

/// An axis must beat an earlier one by this part of the smallest half extent. Otherwise rounding
/// would choose between near equals, anew on each tick.
constexpr float preference = 0.002F;

/// Edges whose angle has a squared sine below this are parallel, and a face axis stands for them.
constexpr float least_sine_squared = 1e-5F;

constexpr float far = std::numeric_limits<float>::max();

// A feature holds the two lines that cross at the point (bits 0 to 5), the incident face (6 to 8)
// and the reference face (9 to 12); or, with this bit, the axes of two crossing edges.
constexpr std::uint32_t edge_feature = 1U << 13U;

struct Box {
    Vec3 centre;
    std::array<Vec3, 3> axes;
    std::array<float, 3> half;

    /// How far the box extends from its centre along `direction`.
    [[nodiscard]] float extent(Vec3 direction) const {
        return half[0] * std::abs(dot(axes[0], direction)) +
               half[1] * std::abs(dot(axes[1], direction)) +
               half[2] * std::abs(dot(axes[2], direction));
    }

    /// One of the box's axes, or its opposite, whichever points along `direction`.
    [[nodiscard]] Vec3 facing(std::uint32_t axis, Vec3 direction) const {
        return dot(axes[axis], direction) < 0 ? -axes[axis] : axes[axis];
    }

    /// The number, below six, of the face on `axis` that looks along `direction`.
    [[nodiscard]] std::uint32_t face(std::uint32_t axis, Vec3 direction) const {
        return 2 * axis + (dot(axes[axis], direction) < 0 ? 1 : 0);
    }

    /// The middle of the edge along `axis` that lies farthest along `direction`.
    [[nodiscard]] Vec3 edge_middle(std::uint32_t axis, Vec3 direction) const {
        const std::uint32_t u = (axis + 1) % 3;
        const std::uint32_t v = (axis + 2) % 3;
        return centre + facing(u, direction) * half[u] + facing(v, direction) * half[v];
    }
};

/// The best of some candidates for the normal, and the axes of the boxes that it comes from.
struct Axis {
    float separation = -far;
    Vec3 normal;
    std::uint32_t own = 0;
    std::uint32_t other = 0;
};

Axis best_face_axis(const Box& box, const Box& other) {
    const Vec3 offset = other.centre - box.centre;
    Axis best;
    for (const std::uint32_t i : {1U, 0U, 2U}) {
        const float separation =
            std::abs(dot(offset, box.axes[i])) - box.half[i] - other.extent(box.axes[i]);
        if (separation > best.separation) {
            best.separation = separation;
            best.own = i;
        }
    }
    best.normal = box.facing(best.own, offset);
    return best;
}

/// `a` lies unturned at the origin, which lets most terms of the projections drop out.
Axis best_edge_axis(const Box& a, const Box& b) {
    const auto parts = [](Vec3 v) { return std::array{v.x, v.y, v.z}; };
    const std::array axes{parts(b.axes[0]), parts(b.axes[1]), parts(b.axes[2])};
    const std::array centre = parts(b.centre);

    Axis best;
    for (std::uint32_t i = 0; i < 3; ++i) {
        const std::uint32_t u = (i + 1) % 3;
        const std::uint32_t v = (i + 2) % 3;
        for (std::uint32_t j = 0; j < 3; ++j) {
            const std::uint32_t s = (j + 1) % 3;
            const std::uint32_t t = (j + 2) % 3;
            const float sine_squared = axes[j][u] * axes[j][u] + axes[j][v] * axes[j][v];
            if (sine_squared < least_sine_squared) {
                continue;
            }
            const float gap = std::abs(centre[v] * axes[j][u] - centre[u] * axes[j][v]) -
                              a.half[u] * std::abs(axes[j][v]) - a.half[v] * std::abs(axes[j][u]) -
                              b.half[s] * std::abs(axes[t][i]) - b.half[t] * std::abs(axes[s][i]);
            const float separation = gap / std::sqrt(sine_squared);
            if (separation > best.separation) {
                best = {.separation = separation, .own = i, .other = j};
            }
        }
    }
    return best;
}

Manifold edge_contact(const Box& a, const Box& b, const Axis& axis) {
    const Vec3 along_a = a.axes[axis.own];
    const Vec3 along_b = b.axes[axis.other];
    const Vec3 across = cross(along_a, along_b);
    const Vec3 normal = normalize(dot(across, b.centre) < 0 ? -across : across);

    const Vec3 middle = a.edge_middle(axis.own, normal);
    const Vec3 between = b.edge_middle(axis.other, -normal) - middle;
    const float crossing = dot(cross(between, along_b), across) / dot(across, across);
    const float half = a.half[axis.own];

    Manifold manifold{.normal = normal};
    manifold.add({middle + along_a * std::clamp(crossing, -half, half), axis.separation},
                 static_cast<std::uint16_t>(edge_feature | (3 * axis.own + axis.other)));
    return manifold;
}

/// A corner of the clipped face: x and y across the reference face, and z its height above it.
/// Lines 0 to 3 are the incident face's edges, and 4 to 7 the sides of the reference face.
struct Corner {
    Vec3 position;
    std::uint32_t line_in = 0;
    std::uint32_t line_out = 0;
};

/// Each of the four cuts adds at most one corner to a convex polygon.
struct Polygon {
    std::array<Corner, 8> corners;
    std::uint32_t count = 0;

    void add(const Corner& corner) {
        if (count < corners.size()) {
            corners[count++] = corner;
        }
    }
};

/// Keeps the part of `polygon` where `sign` times the coordinate `part` is at most `limit`.
void clip(Polygon& polygon, float Vec3::* part, float sign, float limit, std::uint32_t line) {
    const auto excess = [&](const Corner& corner) { return sign * corner.position.*part - limit; };
    if (std::none_of(polygon.corners.begin(), polygon.corners.begin() + polygon.count,
                     [&](const Corner& corner) { return excess(corner) > 0; })) {
        return;
    }

    const Polygon whole = polygon;
    polygon.count = 0;
    for (std::uint32_t i = 0; i < whole.count; ++i) {
        const Corner& from = whole.corners[i];
        const Corner& to = whole.corners[i + 1 < whole.count ? i + 1 : 0];
        const bool inside = excess(from) <= 0;
        if (inside) {
            polygon.add(from);
        }
        if (inside != (excess(to) <= 0)) {
            const float share = excess(from) / (excess(from) - excess(to));
            const Vec3 cut = from.position + (to.position - from.position) * share;
            polygon.add(inside ? Corner{cut, from.line_out, line}
                               : Corner{cut, line, from.line_out});
        }
    }
}

/// Keeps the deepest corner, the one farthest from it, and the farthest on each side of those two.
void keep_four(Polygon& polygon) {
    Polygon kept;
    const auto take_highest = [&](const auto& score) {
        const std::span corners(polygon.corners.data(), polygon.count);
        Corner& best = *std::ranges::max_element(
            corners, {}, [&](const Corner& corner) { return score(corner.position); });
        kept.add(best);
        best = polygon.corners[--polygon.count];
        return kept.corners[kept.count - 1].position;
    };

    // The slight tilt picks the same corner of a level face on every tick.
    const Vec3 first = take_highest([](Vec3 p) { return dot(p, Vec3{0.003F, 0.001F, -1}); });
    const Vec3 second = take_highest([&](Vec3 p) { return dot(p - first, p - first); });
    take_highest([&](Vec3 p) { return cross(second - first, p - first).z; });
    take_highest([&](Vec3 p) { return -cross(second - first, p - first).z; });
    polygon = kept;
}

/// The axis of the face of `box` that most opposes `normal`.
std::uint32_t incident_axis(const Box& box, Vec3 normal) {
    return std::ranges::max({0U, 1U, 2U}, {}, [&](std::uint32_t axis) {
        return std::abs(dot(box.axes[axis], normal));
    });
}

/// A face of `box`, in the coordinates that `frame` spans from `origin`.
Polygon face_in_frame(const Box& box, std::uint32_t axis, const Mat3& frame, Vec3 origin) {
    const auto to_frame = [&](Vec3 v) {
        return Vec3{dot(v, frame.x), dot(v, frame.y), dot(v, frame.z)};
    };
    const Vec3 middle = to_frame(box.centre + box.facing(axis, -frame.z) * box.half[axis] - origin);
    const Vec3 u = to_frame(box.axes[(axis + 1) % 3] * box.half[(axis + 1) % 3]);
    const Vec3 v = to_frame(box.axes[(axis + 2) % 3] * box.half[(axis + 2) % 3]);
    return {{{{middle + u + v, 3, 0},
              {middle - u + v, 0, 1},
              {middle - u - v, 1, 2},
              {middle + u - v, 2, 3}}},
            4};
}

/// `flipped` says that `reference`, whose face gives the normal, is the second box.
Manifold face_contact(const Box& reference, const Box& incident, const Axis& axis, bool flipped,
                      float slack, float margin) {
    const std::uint32_t u = (axis.own + 1) % 3;
    const std::uint32_t v = (axis.own + 2) % 3;
    const Mat3 frame{reference.axes[u], reference.axes[v], axis.normal};
    const Vec3 origin = reference.centre + axis.normal * reference.half[axis.own];
    const std::uint32_t opposed = incident_axis(incident, axis.normal);

    // The slack keeps the corners of flush boxes from being cut on one tick and not on the next.
    Polygon polygon = face_in_frame(incident, opposed, frame, origin);
    clip(polygon, &Vec3::x, 1, reference.half[u] + slack, 4);
    clip(polygon, &Vec3::x, -1, reference.half[u] + slack, 5);
    clip(polygon, &Vec3::y, 1, reference.half[v] + slack, 6);
    clip(polygon, &Vec3::y, -1, reference.half[v] + slack, 7);

    const auto distant =
        std::ranges::remove_if(std::span(polygon.corners.data(), polygon.count),
                               [&](const Corner& corner) { return corner.position.z > margin; });
    polygon.count -= static_cast<std::uint32_t>(distant.size());
    if (polygon.count > max_manifold_points) {
        keep_four(polygon);
    }

    const std::uint32_t faces = (reference.face(axis.own, axis.normal) + (flipped ? 8 : 0)) << 9U |
                                incident.face(opposed, -axis.normal) << 6U;
    Manifold manifold{.normal = flipped ? -axis.normal : axis.normal};
    for (const Corner& corner : std::span(polygon.corners.data(), polygon.count)) {
        const auto [x, y, height] = corner.position;
        manifold.add({origin + frame * Vec3{x, y, flipped ? height : 0}, height},
                     static_cast<std::uint16_t>(faces | corner.line_in << 3U | corner.line_out));
    }
    return manifold;
}

/// Whether `other` stays clear of a face of `box` all tick, and that is not the face along
/// `normal`.
bool skims_rim(const Box& box, const Box& other, Vec3 travel, Vec3 normal, float depth) {
    return std::ranges::any_of(std::array{0U, 1U, 2U}, [&](std::uint32_t axis) {
        if (std::abs(dot(box.axes[axis], normal)) > 0.5F) {
            return false;
        }
        const Vec3 offset = other.centre - box.centre;
        const Vec3 outward = box.facing(axis, offset);
        const float gap = dot(offset, outward) - box.half[axis] - other.extent(outward);
        return gap + std::min(dot(travel, outward), 0.0F) > -depth;
    });
}

} // namespace

Manifold collide_boxes(Vec3 half_a, Vec3 half_b, Quat rotation_b, const Encounter& encounter) {
    const Mat3 axes = axes_of(rotation_b);
    const Box a{{}, {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, {half_a.x, half_a.y, half_a.z}};
    const Box b{encounter.offset, {axes.x, axes.y, axes.z}, {half_b.x, half_b.y, half_b.z}};
    const float size = std::min(std::ranges::min(a.half), std::ranges::min(b.half));
    const float slack = preference * size;

    const Axis face_a = best_face_axis(a, b);
    const Axis face_b = best_face_axis(b, a);
    const bool flipped = face_b.separation > face_a.separation + slack;
    const Axis& face = flipped ? face_b : face_a;
    if (face.separation > encounter.margin ||
        skims_rim(a, b, encounter.travel, face.normal, skimming_depth * size) ||
        skims_rim(b, a, -encounter.travel, face.normal, skimming_depth * size)) {
        return {};
    }

    const Axis edge = best_edge_axis(a, b);
    if (edge.separation > encounter.margin) {
        return {};
    }
    if (edge.separation > face.separation + 2 * slack) {
        return edge_contact(a, b, edge);
    }
    return face_contact(flipped ? b : a, flipped ? a : b, face, flipped, slack, encounter.margin);
}

} // namespace orrery::physics
