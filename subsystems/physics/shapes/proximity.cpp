#include "proximity.hpp"

#include "distance.hpp"

namespace orrery::physics {
namespace {

constexpr int max_advances = 48;

/// A cast stops this far short, so that the last gap still has a direction.
constexpr double standoff = 2e-6;

/// The best of the candidates for the way out of an overlap of two cores.
struct Axis {
    Vec3 normal;
    float gap = std::numeric_limits<float>::lowest();
};

/// `sign` is minus one if `owner` is the second shape.
void try_faces(const Convex& owner, const Convex& other, Vec3 offset, float sign, Axis& best) {
    Vec3 deepest = other.vertices[0];
    for (const Face& face : owner.faces) {
        // Any vertex bounds the gap, and that of the last face mostly rules this one out.
        const float base = dot(face.normal, offset) - face.offset;
        if (base + dot(face.normal, deepest) <= best.gap) {
            continue;
        }
        deepest = other.support(widen(-face.normal));
        if (const float gap = base + dot(face.normal, deepest); gap > best.gap) {
            best = {face.normal * sign, gap};
        }
    }
}

struct Ridge {
    DVec3 from;
    DVec3 along;
    DVec3 left;
    DVec3 right;

    /// Whether no point of the shape lies farther along `direction`.
    [[nodiscard]] bool leads(DVec3 direction) const {
        return dot(left, direction) <= 0 && dot(right, direction) <= 0;
    }
};

/// Visits the edges that come within `depth` of the shape's farthest point along `direction`.
template <class Visit>
void each_leading_edge(const Convex& shape, Vec3 direction, float depth, const Visit& visit) {
    const float least = shape.extent(direction) - shape.radius - depth;
    for (const Edge& edge : shape.edges) {
        if (std::max(dot(shape.vertices[edge.from], direction),
                     dot(shape.vertices[edge.to], direction)) >= least) {
            visit(edge);
        }
    }
}

Ridge ridge_of(const Convex& shape, const Edge& edge) {
    const DVec3 from = widen(shape.vertices[edge.from]);
    return {from, widen(shape.vertices[edge.to]) - from, widen(shape.vertices[edge.left]) - from,
            widen(shape.vertices[edge.right]) - from};
}

/// Two edges give an axis only if each leads its shape along it, which is where their arcs cross on
/// the Gauss map. To beat the best face, they must also lie within twice its depth of the front.
void try_edges(const Convex& a, const Convex& b, Vec3 offset, Axis& best) {
    const Vec3 front = best.normal;
    const float depth = 2 * std::abs(best.gap) + touching;
    FixedList<Edge, 3 * max_hull_vertices> others;
    each_leading_edge(b, -front, depth, [&](const Edge& edge) { others.add(edge); });

    each_leading_edge(a, front, depth, [&](const Edge& edge) {
        const Ridge own = ridge_of(a, edge);
        for (const Edge& other_edge : others) {
            const Ridge other = ridge_of(b, other_edge);
            const DVec3 across = cross(own.along, other.along);
            for (const DVec3 axis : {across, -across}) {
                if (!own.leads(axis) || !other.leads(-axis) ||
                    dot(axis, axis) <=
                        1e-12 * dot(own.along, own.along) * dot(other.along, other.along)) {
                    continue;
                }
                const DVec3 normal = normalize(axis);
                const double gap = dot(normal, other.from + widen(offset) - own.from);
                if (gap > best.gap + standoff) {
                    best = {narrow(normal), static_cast<float>(gap)};
                }
            }
        }
    });
}

/// The separating-axis test.
Axis way_out(const Convex& a, const Convex& b, Vec3 offset) {
    if (a.faces.empty() && b.faces.empty()) {
        const Vec3 along_a = normalize(a.vertices.back() - a.vertices.front());
        const Vec3 along_b = normalize(b.vertices.back() - b.vertices.front());
        const Vec3 across = cross(along_a, along_b);
        return {length(across) > 1e-4F ? normalize(across)
                                       : perpendicular(a.edges.empty() ? along_b : along_a),
                0};
    }
    Axis best;
    try_faces(a, b, offset, 1, best);
    try_faces(b, a, -offset, -1, best);
    try_edges(a, b, offset, best);
    return best;
}

SurfaceHit hit_of(const Convex& a, const CoreGap& gap, double distance) {
    return {narrow(gap.point + gap.normal * a.radius), narrow(gap.normal),
            static_cast<float>(distance)};
}

} // namespace

SurfaceHit gap_between(const Convex& a, const Convex& b, Vec3 offset) {
    const CoreGap gap = core_gap(a, b, widen(offset));
    if (gap.distance > 0) {
        return hit_of(a, gap, gap.distance - a.radius - b.radius);
    }

    // The deepest point is the nearest one once the cores have been drawn just apart.
    const Axis axis = way_out(a, b, offset);
    const float clearance = touching + 1e-6F * length(offset) - axis.gap;
    const CoreGap apart = core_gap(a, b, widen(offset) + widen(axis.normal) * clearance);
    return {narrow(apart.point) + axis.normal * a.radius, axis.normal,
            axis.gap - a.radius - b.radius};
}

// Conservative advancement (Mirtich): the gap is a convex function of the way moved, so Newton's
// method never steps past its first zero.
std::optional<SurfaceHit> first_touch(const Convex& a, const Convex& b, Vec3 offset, Vec3 direction,
                                      float distance) {
    const double radii = double{a.radius} + b.radius;
    CoreGap gap = core_gap(a, b, widen(offset));
    if (gap.distance - radii <= standoff) {
        const SurfaceHit overlap = gap_between(a, b, offset);
        return SurfaceHit{overlap.point, overlap.normal, 0};
    }

    double moved = 0;
    for (int i = 0;; ++i) {
        const double closing = -dot(gap.normal, widen(direction));
        const double room = gap.distance - radii;
        if (closing <= 0 || room > closing * (distance - moved)) {
            return std::nullopt;
        }
        const double arrival = moved + room / closing;
        if (room <= 2 * standoff || i == max_advances) {
            return hit_of(a, gap, arrival);
        }

        moved += (room - standoff) / closing;
        const CoreGap next = core_gap(a, b, widen(offset) + widen(direction) * moved);
        if (next.distance == 0) {
            return hit_of(a, gap, arrival);
        }
        gap = next;
    }
}

} // namespace orrery::physics
