// Two boxes: the separating-axis test finds the normal, and clipping one face by the other finds
// the points. The test is laid out as in Gottschalk, Lin and Manocha's OBBTree.
#include "pairs.hpp"

namespace orrery::physics {
namespace {

/// Edges whose angle has a squared sine below this are parallel, and a face axis stands for them.
constexpr float least_sine_squared = 1e-5F;

// A feature holds the two lines that cross at the point (bits 0 to 5), the incident face (6 to 8)
// and the reference face (9 to 12); or, with this bit, the axes of two crossing edges.
constexpr std::uint32_t edge_feature = 1U << 13U;

using Triple = std::array<float, 3>;

constexpr Triple parts(Vec3 v) {
    return {v.x, v.y, v.z};
}

constexpr Vec3 column(const Mat3& m, std::uint32_t axis) {
    constexpr std::array columns{&Mat3::x, &Mat3::y, &Mat3::z};
    return m.*columns[axis];
}

constexpr std::array<std::uint32_t, 3> next_axis{1, 2, 0};
constexpr std::array<std::uint32_t, 3> previous_axis{2, 0, 1};

float sign_of(float value) {
    return std::copysign(1.0F, value);
}

/// The other box, along the axes of one and from its centre.
struct View {
    Triple half; ///< Of the one.
    Triple other_half;
    std::array<Triple, 3> axes;
    Triple centre;
    Triple travel;
    Triple gaps; ///< Along each axis.

    View(Vec3 own, Vec3 other, const Mat3& turn, Vec3 offset, Vec3 motion)
        : half(parts(own)), other_half(parts(other)),
          axes{parts(turn.x), parts(turn.y), parts(turn.z)}, centre(parts(offset)),
          travel(parts(motion)),
          gaps(parts(absolute(offset) - own -
                     Mat3{absolute(turn.x), absolute(turn.y), absolute(turn.z)} * other)) {}

    [[nodiscard]] float closing(std::uint32_t axis) const {
        return positive_part(-travel[axis] * sign_of(centre[axis]));
    }

    /// The least gap along each axis during the tick.
    [[nodiscard]] Vec3 least_gaps() const {
        return {gaps[0] - closing(0), gaps[1] - closing(1), gaps[2] - closing(2)};
    }

    /// Y wins a tie.
    [[nodiscard]] std::uint32_t best_axis() const {
        const std::uint32_t better = gaps[0] > gaps[1] ? 0 : 1;
        return gaps[2] > gaps[better] ? 2 : better;
    }
};

constexpr float largest(Vec3 v) {
    return std::max({v.x, v.y, v.z});
}

/// Whether a box stays clear all tick of a face that is turned well away from `normal`.
bool skims_rim(Vec3 least_gaps, Vec3 normal, float depth) {
    return (least_gaps.x > -depth && std::abs(normal.x) <= 0.5F) ||
           (least_gaps.y > -depth && std::abs(normal.y) <= 0.5F) ||
           (least_gaps.z > -depth && std::abs(normal.z) <= 0.5F);
}

/// Whether a gap closes in this tick, at a speed at which the best axis is too rough a normal.
bool arrives_from_afar(Vec3 travel, float closing, float gap, float size) {
    return gap > 0 && closing > gap && length(travel) > short_travel * size;
}

struct EdgeAxis {
    float gap = 0;
    std::uint32_t own = 3; ///< Three if there is none.
    std::uint32_t other = 0;
};

/// The best of those whose gap is above `least`.
EdgeAxis best_edge_axis(const View& view, float least) {
    const auto& axes = view.axes;
    EdgeAxis best{least};
#pragma GCC unroll 3
    for (std::uint32_t i = 0; i < 3; ++i) {
        const std::uint32_t u = next_axis[i];
        const std::uint32_t v = previous_axis[i];
#pragma GCC unroll 3
        for (std::uint32_t j = 0; j < 3; ++j) {
            const std::uint32_t s = next_axis[j];
            const std::uint32_t t = previous_axis[j];
            const float scaled_gap =
                std::abs(view.centre[v] * axes[j][u] - view.centre[u] * axes[j][v]) -
                view.half[u] * std::abs(axes[j][v]) - view.half[v] * std::abs(axes[j][u]) -
                view.other_half[s] * std::abs(axes[t][i]) -
                view.other_half[t] * std::abs(axes[s][i]);
            const float sine_squared = axes[j][u] * axes[j][u] + axes[j][v] * axes[j][v];

            // Signed squares keep the order, and spare most of the roots.
            if (scaled_gap * std::abs(scaled_gap) > best.gap * std::abs(best.gap) * sine_squared &&
                sine_squared >= least_sine_squared) {
                best = {scaled_gap / std::sqrt(sine_squared), i, j};
            }
        }
    }
    return best;
}

/// Where the first box's edge passes the second's. Both lead their boxes along `normal`.
Vec3 edge_crossing(const View& view, const Mat3& turn, const EdgeAxis& axis, Vec3 normal) {
    Triple middle = parts(normal);
    Vec3 other{view.centre[0], view.centre[1], view.centre[2]};
    for (std::uint32_t i = 0; i < 3; ++i) {
        middle[i] = i == axis.own ? 0 : sign_of(middle[i]) * view.half[i];
        if (i != axis.other) {
            other -= column(turn, i) * (sign_of(dot(column(turn, i), normal)) * view.other_half[i]);
        }
    }
    const Vec3 side = cross(column(turn, axis.other), normal);
    const float crossing =
        dot(other - Vec3{middle[0], middle[1], middle[2]}, side) / parts(side)[axis.own];
    middle[axis.own] = std::clamp(crossing, -view.half[axis.own], view.half[axis.own]);
    return {middle[0], middle[1], middle[2]};
}

/// A corner of the clipped face: x and y across the reference face, and z its height above it.
/// Lines 0 to 3 are the incident face's edges, and 4 to 7 the sides of the reference face.
struct FaceCorner {
    Vec3 position;
    std::uint16_t line_in = 0;
    std::uint16_t line_out = 0;
};

/// Each of the four cuts adds at most one corner to a convex polygon.
using FacePolygon = FixedList<FaceCorner, 8>;

/// Keeps the part of `polygon` where `sign` times the coordinate is at most `limit`.
template <float Vec3::* Part>
void clip(FacePolygon*& polygon, FacePolygon*& spare, float sign, float limit, std::uint16_t line) {
    spare->shorten(0);
    if (!polygon->empty()) {
        const FaceCorner* from = polygon->end() - 1;
        float excess = sign * from->position.*Part - limit;
        for (const FaceCorner& to : *polygon) {
            const float next_excess = sign * to.position.*Part - limit;
            if ((excess <= 0) != (next_excess <= 0)) {
                const Vec3 cut = from->position +
                                 (to.position - from->position) * (excess / (excess - next_excess));
                spare->add(excess <= 0 ? FaceCorner{cut, from->line_out, line}
                                       : FaceCorner{cut, line, from->line_out});
            }
            if (next_excess <= 0) {
                spare->add(to);
            }
            from = &to;
            excess = next_excess;
        }
    }
    std::swap(polygon, spare);
}

/// Keeps the deepest corner, the one farthest from it, and the farthest on each side of those two.
void keep_four(FacePolygon& polygon) {
    FaceCorner* first_free = polygon.begin();
    const auto take_highest = [&](const auto& score) {
        std::swap(*first_free, *std::ranges::max_element(first_free, polygon.end(), {},
                                                         [&](const FaceCorner& corner) {
                                                             return score(corner.position);
                                                         }));
        return first_free++->position;
    };

    // The slight tilt picks the same corner of a level face on every tick.
    const Vec3 first = take_highest([](Vec3 p) { return dot(p, Vec3{0.003F, 0.001F, -1}); });
    const Vec3 second = take_highest([&](Vec3 p) { return dot(p - first, p - first); });
    take_highest([&](Vec3 p) { return cross(second - first, p - first).z; });
    take_highest([&](Vec3 p) { return -cross(second - first, p - first).z; });
    polygon.shorten(max_manifold_points);
}

/// The face of the box that has the view, on one of its axes, that looks at the other box.
struct Reference {
    const View& view;
    std::uint32_t axis;
    float side = sign_of(view.centre[axis]);

    [[nodiscard]] Vec3 across(const Triple& v) const {
        return {v[next_axis[axis]], v[previous_axis[axis]], v[axis] * side};
    }

    /// Finds the part of the other box's nearest face that lies over this one, and returns it.
    /// `incident` gets the number of that face. The slack keeps the corners of flush boxes from
    /// being cut on one tick and not on the next.
    FacePolygon& clip_other(float slack, std::array<FacePolygon, 2>& polygons,
                            std::uint32_t& incident) const {
        const auto slope = [&](std::uint32_t i) { return std::abs(view.axes[i][axis]); };
        const auto spoke = [&](std::uint32_t i) {
            return across(view.axes[i]) * view.other_half[i];
        };
        const std::uint32_t steeper = slope(1) > slope(0) ? 1 : 0;
        const std::uint32_t opposed = slope(2) > slope(steeper) ? 2 : steeper;
        const Vec3 out = spoke(opposed);
        incident = 2 * opposed + (out.z > 0 ? 1 : 0);

        const Vec3 middle =
            across(view.centre) - Vec3{0, 0, view.half[axis]} - out * sign_of(out.z);
        const Vec3 u = spoke(next_axis[opposed]);
        const Vec3 v = spoke(previous_axis[opposed]);
        FacePolygon* polygon = polygons.data();
        FacePolygon* spare = polygon + 1;
        polygon->add({middle + u + v, 3, 0});
        polygon->add({middle - u + v, 0, 1});
        polygon->add({middle - u - v, 1, 2});
        polygon->add({middle + u - v, 2, 3});

        const Vec3 spread = absolute(u) + absolute(v);
        const float width = view.half[next_axis[axis]] + slack;
        const float depth = view.half[previous_axis[axis]] + slack;
        if (spread.x + middle.x > width) {
            clip<&Vec3::x>(polygon, spare, 1, width, 4);
        }
        if (spread.x - middle.x > width) {
            clip<&Vec3::x>(polygon, spare, -1, width, 5);
        }
        if (spread.y + middle.y > depth) {
            clip<&Vec3::y>(polygon, spare, 1, depth, 6);
        }
        if (spread.y - middle.y > depth) {
            clip<&Vec3::y>(polygon, spare, -1, depth, 7);
        }
        return *polygon;
    }
};

/// `axes` are those of the box that has the reference face. `flipped` says that it is the second.
void face_contact(const Reference& face, const Mat3& axes, bool flipped, const Encounter& encounter,
                  float slack, Manifold& manifold) {
    std::array<FacePolygon, 2> polygons;
    std::uint32_t incident = 0;
    FacePolygon& polygon = face.clip_other(slack, polygons, incident);
    const float limit = encounter.margin + face.view.closing(face.axis);
    const auto distant = std::ranges::remove_if(
        polygon, [&](const FaceCorner& corner) { return corner.position.z > limit; });
    polygon.shorten(polygon.size() - static_cast<std::uint32_t>(distant.size()));
    if (polygon.size() > max_manifold_points) {
        keep_four(polygon);
    }

    const Mat3 frame{column(axes, next_axis[face.axis]), column(axes, previous_axis[face.axis]),
                     column(axes, face.axis) * face.side};
    const Vec3 origin = frame.z * face.view.half[face.axis] + (flipped ? encounter.offset : Vec3{});
    const std::uint32_t reference = 2 * face.axis + (face.side < 0 ? 1 : 0) + (flipped ? 8 : 0);
    const std::uint32_t faces = reference << 9U | incident << 6U;
    restart(manifold, flipped ? -frame.z : frame.z);
    for (const FaceCorner& corner : polygon) {
        const auto [x, y, height] = corner.position;
        manifold.add({origin + frame * Vec3{x, y, flipped ? height : 0}, height},
                     static_cast<std::uint16_t>(faces | corner.line_in << 3U | corner.line_out));
    }
}

} // namespace

std::uint32_t collide_boxes(const Posed& a, const Posed& b, const Encounter& encounter,
                            Manifold& manifold) {
    const Vec3 half_a = a.geometry.half_extents;
    const Vec3 half_b = b.geometry.half_extents;
    const Mat3 axes = axes_of(a.rotation);
    const Mat3 turn = axes_of(inverse(a.rotation) * b.rotation);
    const Encounter local = seen_from(axes, encounter);
    const View from_a(half_a, half_b, turn, local.offset, local.travel);
    const Vec3 least_a = from_a.least_gaps();
    if (largest(least_a) > encounter.margin) {
        return 0;
    }
    const Mat3 back = transposed(turn);
    const View from_b(half_b, half_a, back, back * -local.offset, back * -local.travel);
    const Vec3 least_b = from_b.least_gaps();
    if (largest(least_b) > encounter.margin) {
        return 0;
    }

    const float size = -largest(-lowest(half_a, half_b));
    const float slack = preference * size;
    const std::uint32_t axis_a = from_a.best_axis();
    const std::uint32_t axis_b = from_b.best_axis();
    const bool flipped = from_b.gaps[axis_b] > from_a.gaps[axis_a] + slack;
    const Reference face{flipped ? from_b : from_a, flipped ? axis_b : axis_a};
    const float gap = face.view.gaps[face.axis];
    const Vec3 own = column(diagonal(all_parts(1)), face.axis);
    const Vec3 other = column(flipped ? turn : back, face.axis);
    if (skims_rim(least_a, flipped ? other : own, skimming_depth * size) ||
        skims_rim(least_b, flipped ? own : other, skimming_depth * size)) {
        return 0;
    }

    const EdgeAxis edge = best_edge_axis(from_a, gap + 2 * slack);
    if (edge.own < 3) {
        const Vec3 across =
            normalize(cross(column(diagonal(all_parts(1)), edge.own), column(turn, edge.other)));
        const Vec3 normal = across * sign_of(dot(across, local.offset));
        const float closing = closing_along(local.travel, normal);
        if (edge.gap > encounter.margin + closing) {
            return 0;
        }
        if (arrives_from_afar(local.travel, closing, edge.gap, size)) {
            return collide_convex(a, b, encounter, manifold);
        }
        restart(manifold, axes * normal);
        manifold.add({axes * edge_crossing(from_a, turn, edge, normal), edge.gap},
                     static_cast<std::uint16_t>(edge_feature | (3 * edge.own + edge.other)));
        return 1;
    }

    // The clipped faces may be out of reach although a corner is about to meet an edge.
    face_contact(face, flipped ? axes_of(b.rotation) : axes, flipped, encounter, slack, manifold);
    if (arrives_from_afar(local.travel, face.view.closing(face.axis), gap, size) &&
        (manifold.count == 0 ||
         needs_cast(encounter.travel, manifold.normal, gap, short_travel * size))) {
        return collide_convex(a, b, encounter, manifold);
    }
    return manifold.count > 0 ? 1 : 0;
}

} // namespace orrery::physics
