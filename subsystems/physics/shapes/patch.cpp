#include "patch.hpp"

#include "pairs.hpp"

namespace orrery::physics {
namespace {

/// A face that is turned farther than this cosine from the normal is no ground to stand on.
constexpr float least_alignment = 0.3F;

/// The second shape's face must beat the first's by this much, or the choice would flicker.
constexpr float alignment_preference = 1e-3F;

/// Segments at an angle with a smaller sine than this lie side by side.
constexpr float parallel_sine = 0.1F;

/// A hull's vertex within this part of its size from the deepest point may be the next to land.
constexpr float landing_height = 0.02F;

/// Lines below this number are the incident face's edges, named for the vertex where each starts.
constexpr std::uint32_t first_cut = max_hull_vertices;

/// A corner of the clipped face, and the two lines that meet there.
struct Corner {
    Vec3 position;
    std::uint32_t line_in = 0;
    std::uint32_t line_out = 0;

    [[nodiscard]] bool is_uncut() const { return line_in < first_cut && line_out < first_cut; }
};

using Polygon = FixedList<Corner, 2 * max_hull_vertices>;

/// The features below 256 are the second shape's vertices.
std::uint16_t mixed_feature(std::uint32_t part, std::uint32_t lines) {
    const std::uint32_t mixed = ((part * 0x9E3779B1U) ^ lines) * 0x85EBCA6BU;
    return static_cast<std::uint16_t>(mixed >> 16U | 0x8000U);
}

const Face* facing(const Convex& shape, Vec3 direction) {
    const auto face = std::ranges::max_element(
        shape.faces, {}, [&](const Face& one) { return dot(one.normal, direction); });
    return shape.faces.empty() ? nullptr : &*face;
}

/// Keeps the part of a polygon, a segment or a point that reaches at most `limit` along `outward`.
void clip(const Polygon& whole, Vec3 outward, float limit, std::uint32_t line, Polygon& kept) {
    kept.shorten(0);
    for (std::uint32_t i = 0; i < whole.size(); ++i) {
        const Corner& from = whole[i];
        const Corner& to = whole[i + 1 < whole.size() ? i + 1 : 0];
        const float excess = dot(from.position, outward) - limit;
        const float next_excess = dot(to.position, outward) - limit;
        if (excess <= 0) {
            kept.add(from);
        }
        if ((excess <= 0) != (next_excess <= 0) && (whole.size() > 2 || i == 0)) {
            const Vec3 cut =
                from.position + (to.position - from.position) * (excess / (excess - next_excess));
            kept.add(excess <= 0 ? Corner{cut, from.line_out, line}
                                 : Corner{cut, line, from.line_out});
        }
    }
}

/// The corners of a face, or without one, all of a segment or a point.
void add_corners(const Convex& shape, const Face* face, Vec3 offset, Polygon& polygon) {
    if (face == nullptr) {
        for (std::uint32_t i = 0; i < shape.vertices.size(); ++i) {
            polygon.add({shape.vertices[i] + offset, i, i});
        }
        return;
    }
    std::uint32_t last = shape.loop(*face).back();
    for (const std::uint32_t vertex : shape.loop(*face)) {
        polygon.add({shape.vertices[vertex] + offset, last, vertex});
        last = vertex;
    }
}

/// Clips the first of `polygons` to what lies over `face` as seen along `axis`, and returns it.
Polygon& clip_to_face(const Convex& shape, const Face& face, Vec3 axis, float slack,
                      std::array<Polygon, 2>& polygons) {
    std::uint32_t current = 0;
    std::uint32_t last = shape.loop(face).back();
    for (const std::uint32_t vertex : shape.loop(face)) {
        const Vec3 to = shape.vertices[vertex];
        const Vec3 outward = normalize(cross(to - shape.vertices[last], axis));
        clip(polygons[current], outward, dot(outward, to) + slack, first_cut + last,
             polygons[1 - current]);
        current = 1 - current;
        last = vertex;
    }
    return polygons[current];
}

/// Adds the vertices of `shape` that `incident` lacks, that lie over `face`, and that are nearly as
/// low as any. Only a hull has faces that meet at so flat an angle.
void add_low_vertices(const Convex& shape, const Face& incident, Vec3 offset,
                      const Convex& reference, const Face& face, Vec3 axis, Polygon& corners) {
    const float limit = -shape.extent(-axis) + shape.radius + landing_height * shape.ball.radius;
    for (std::uint32_t i = 0; i < shape.vertices.size(); ++i) {
        if (dot(shape.vertices[i], axis) < limit &&
            std::ranges::count(shape.loop(incident), i) == 0) {
            std::array<Polygon, 2> point;
            point[0].add({shape.vertices[i] + offset, i, i});
            if (!clip_to_face(reference, face, axis, 0, point).empty() && !corners.full()) {
                corners.add({shape.vertices[i] + offset, i, i});
            }
        }
    }
}

/// The edge whose lower end lies farthest along `direction`.
std::array<Vec3, 2> leading_edge(const Convex& shape, Vec3 direction) {
    const Edge edge = std::ranges::max(shape.edges, {}, [&](const Edge& one) {
        return std::min(dot(shape.vertices[one.from], direction),
                        dot(shape.vertices[one.to], direction));
    });
    return {shape.vertices[edge.from], shape.vertices[edge.to]};
}

/// Adds the ends of the stretch along which two edges lie side by side.
void clip_edges(const Convex& a, const Convex& b, Vec3 offset, const SurfaceHit& gap,
                std::uint32_t part, Patch& patch) {
    const auto [from, to] = leading_edge(a, gap.normal);
    const auto [other_from, other_to] = leading_edge(b, -gap.normal);
    const Vec3 along = normalize(to - from);
    const Vec3 other = other_to - other_from;
    if (length(cross(along, other)) > parallel_sine * length(other) ||
        std::abs(dot(along, gap.normal)) > parallel_sine) {
        return;
    }

    const Vec3 start = other_from + offset - from;
    const auto [first, last] = std::ranges::minmax({dot(start, along), dot(start + other, along)});
    const std::array ends{std::max(first, 0.0F), std::min(last, length(to - from))};
    for (std::uint32_t i = 0; i < 2 && ends[0] < ends[1]; ++i) {
        const Vec3 between =
            start + other * ((ends[i] - dot(start, along)) / dot(other, along)) - along * ends[i];
        patch.add({from + along * ends[i] + gap.normal * a.radius,
                   std::max(length(between) - a.radius - b.radius, gap.distance),
                   mixed_feature(part, i + 1)});
    }
}

/// Whether a cut lies on the line between two corners and is no lower, so that they stand for it.
bool lies_between_corners(const PatchPoint& cut, std::span<const PatchPoint> points, float slack) {
    const auto lies_between = [&](const PatchPoint& from, const PatchPoint& to) {
        const Vec3 line = to.anchor - from.anchor;
        const float share =
            dot(cut.anchor - from.anchor, line) / std::max(dot(line, line), slack * slack);
        const float separation = from.separation + (to.separation - from.separation) * share;
        return share > 0 && share < 1 &&
               length(from.anchor + line * share - cut.anchor) < 2 * slack &&
               cut.separation > separation - slack / 16;
    };
    for (std::size_t i = 0; i < points.size(); ++i) {
        for (std::size_t j = 0; j < i && points[i].is_corner; ++j) {
            if (points[j].is_corner && lies_between(points[i], points[j])) {
                return true;
            }
        }
    }
    return false;
}

/// Moves those cuts to the end, and returns the rest.
std::span<PatchPoint> without_needless_cuts(std::span<PatchPoint> points, float slack) {
    for (std::size_t i = points.size(); i-- > 0;) {
        if (!points[i].is_corner && lies_between_corners(points[i], points, slack)) {
            std::swap(points[i], points.back());
            points = points.first(points.size() - 1);
        }
    }
    return points;
}

} // namespace

void clip_faces(const Convex& a, const Convex& b, Vec3 offset, const SurfaceHit& gap,
                std::uint32_t part, Patch& patch) {
    const Face* face_a = facing(a, gap.normal);
    const Face* face_b = facing(b, -gap.normal);
    const float alignment_a = face_a != nullptr ? dot(face_a->normal, gap.normal) : 0;
    const float alignment_b = face_b != nullptr ? -dot(face_b->normal, gap.normal) : 0;
    const bool flipped = alignment_b > alignment_a + alignment_preference;
    const Face* face = flipped ? face_b : face_a;
    const float alignment = flipped ? alignment_b : alignment_a;
    if (face == nullptr || alignment < least_alignment) {
        if (!a.edges.empty() && !b.edges.empty()) {
            clip_edges(a, b, offset, gap, part, patch);
        }
        return;
    }

    // The work is done around the origin of the shape that has the reference face.
    std::array<Polygon, 2> polygons;
    add_corners(flipped ? a : b, flipped ? face_a : face_b, flipped ? -offset : offset,
                polygons[0]);
    const Vec3 axis = flipped ? -gap.normal : gap.normal;
    Polygon& corners = clip_to_face(flipped ? b : a, *face, axis, slack_of(a, b), polygons);
    if (const Face* incident = flipped ? face_a : face_b) {
        add_low_vertices(flipped ? a : b, *incident, flipped ? -offset : offset, flipped ? b : a,
                         *face, axis, corners);
    }
    for (const Corner& corner : corners) {
        const float height = (dot(face->normal, corner.position) - face->offset) / alignment;
        const Vec3 on_core = corner.position + (flipped ? offset : axis * -height);
        const bool is_corner = !flipped && corner.is_uncut();
        const std::uint32_t lines = (flipped ? 1U << 31U : 0) | std::uint32_t{face->first} << 16U |
                                    corner.line_in << 8U | corner.line_out;
        patch.add({on_core + gap.normal * a.radius,
                   std::max(height - a.radius - b.radius, gap.distance),
                   is_corner ? static_cast<std::uint16_t>(corner.line_out + 1)
                             : mixed_feature(part, lines),
                   is_corner});
    }
}

void find_patch(const Convex& a, const Convex& b, Vec3 offset, const SurfaceHit& gap,
                std::uint32_t part, Patch& patch) {
    if (a.edges.empty() || b.edges.empty()) {
        patch.add({gap.point, gap.distance, 1});
        return;
    }
    clip_faces(a, b, offset, gap, part, patch);
    const float deep = gap.distance + slack_of(a, b);
    if (std::ranges::none_of(patch,
                             [&](const PatchPoint& point) { return point.separation <= deep; })) {
        patch.add({gap.point, gap.distance, mixed_feature(part, 0)});
    }
}

std::uint32_t choose_points(std::span<PatchPoint> points, Vec3 normal, float slack) {
    points = without_needless_cuts(points, slack);
    std::uint32_t count = 0;

    // After the deepest, the best point is the one that the least tipping would land. If that were
    // left out it would sink in, and pushing it out again would keep a body rocking.
    const auto take_best = [&](float least, const auto& score) {
        const std::span rest = points.subspan(count);
        const auto best = std::ranges::max_element(rest, {}, [&](const PatchPoint& point) {
            const float span = score(point);
            const float height = std::max(point.separation - points[0].separation, 0.0F);
            return std::pair(span > least, count > 0 ? span / (height + slack / 2) : span);
        });
        if (best == rest.end() || score(*best) <= least) {
            return false;
        }
        std::swap(points[count++], *best);
        return true;
    };
    const auto from = [&](std::uint32_t i, const PatchPoint& point) {
        return cross(point.anchor - points[i].anchor, normal);
    };
    const auto left_of = [&](std::uint32_t i, std::uint32_t j, const PatchPoint& point) {
        return dot(normalize(from(i, points[j])), points[i].anchor - point.anchor);
    };

    // A slight tilt picks the same corner of a level face on every tick, and a bonus picks a corner
    // of the shape before a cut beside it.
    float size = slack;
    for (const PatchPoint& point : points) {
        size = std::max(size, length(point.anchor - points[0].anchor));
    }
    const Vec3 tilt = Vec3{0.8F, 0.5F, 0.3F} * (slack / size);
    const auto bonus = [&](const PatchPoint& point) { return point.is_corner ? slack : 0; };
    take_best(std::numeric_limits<float>::lowest(), [&](const PatchPoint& point) {
        return dot(point.anchor - points[0].anchor, tilt) - point.separation + bonus(point) / 4;
    });
    if (!take_best(
            3 * slack,
            [&](const PatchPoint& point) { return length(from(0, point)) + bonus(point); }) ||
        !take_best(3 * slack, [&](const PatchPoint& point) {
            return std::abs(left_of(0, 1, point)) + bonus(point);
        })) {
        return count;
    }
    const float outside = left_of(0, 1, points[2]) > 0 ? -1 : 1;
    take_best(3 * slack, [&](const PatchPoint& point) {
        return std::max({outside * left_of(0, 1, point), outside * left_of(1, 2, point),
                         outside * left_of(2, 0, point)}) +
               bonus(point);
    });
    return count;
}

void fill_manifold(std::span<PatchPoint> points, Vec3 normal, float slack, Manifold& manifold) {
    restart(manifold, normal);
    const std::uint32_t count = points.size() > 1 ? choose_points(points, normal, slack) : 1;
    for (const PatchPoint& point : points.first(count)) {
        std::uint16_t feature = point.feature;
        while (std::ranges::count(std::span(manifold.features).first(manifold.count), feature) >
               0) {
            ++feature;
        }
        manifold.add({point.anchor, point.separation}, feature);
    }
}

} // namespace orrery::physics
