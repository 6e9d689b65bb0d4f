// The algorithm of Gilbert, Johnson and Keerthi. It runs in doubles, which keep a gap of a
// micrometre and its direction sharp beside a floor of hundreds of metres.
#include "distance.hpp"

namespace orrery::physics {
namespace {

constexpr int max_iterations = 48;
constexpr double accuracy = 1e-9;

/// Cores that are nearer than this overlap.
constexpr double least_distance = 1e-7;

/// A point of the second core minus one of the first.
struct Difference {
    DVec3 position;
    Vec3 on_first;
    float fraction = 0;
};

using Simplex = std::array<Difference, 4>;

/// The point of some part of a simplex that is nearest to the origin.
struct Nearest {
    DVec3 position;
    std::array<double, 4> weights{};
    double square = std::numeric_limits<double>::max();

    void keep_nearer(const Nearest& other) {
        if (other.square < square) {
            *this = other;
        }
    }
};

Nearest on_segment(const Simplex& simplex, int i, int j) {
    const DVec3 from = simplex[i].position;
    const DVec3 edge = simplex[j].position - from;
    const double square = dot(edge, edge);
    const double share = square > 0 ? std::clamp(-dot(from, edge) / square, 0.0, 1.0) : 0;

    Nearest nearest{from + edge * share};
    nearest.weights[i] = 1 - share;
    nearest.weights[j] = share;
    nearest.square = dot(nearest.position, nearest.position);
    return nearest;
}

Nearest on_triangle(const Simplex& simplex, int i, int j, int k) {
    const DVec3 a = simplex[i].position;
    const DVec3 ab = simplex[j].position - a;
    const DVec3 ac = simplex[k].position - a;
    const DVec3 normal = cross(ab, ac);
    const double square = dot(normal, normal);
    const bool thin = square <= 1e-22 * dot(ab, ab) * dot(ac, ac);
    const double v = thin ? -1 : dot(cross(ac, a), normal) / square;
    const double w = thin ? -1 : dot(cross(a, ab), normal) / square;
    const double u = thin ? -1 : 1 - v - w;

    Nearest nearest;
    if (u >= 0 && v >= 0 && w >= 0) {
        nearest.position = normal * (dot(a, normal) / square);
        nearest.weights[i] = u;
        nearest.weights[j] = v;
        nearest.weights[k] = w;
        nearest.square = dot(nearest.position, nearest.position);
    }
    if (u < 0) {
        nearest.keep_nearer(on_segment(simplex, j, k));
    }
    if (v < 0) {
        nearest.keep_nearer(on_segment(simplex, i, k));
    }
    if (w < 0) {
        nearest.keep_nearer(on_segment(simplex, i, j));
    }
    return nearest;
}

/// The last point is the newest, so the nearest is not on the face without it.
Nearest on_tetrahedron(const Simplex& simplex) {
    const DVec3 apex = simplex[3].position;
    const std::array spokes{simplex[0].position - apex, simplex[1].position - apex,
                            simplex[2].position - apex};
    const double volume = dot(spokes[0], cross(spokes[1], spokes[2]));

    Nearest nearest;
    bool inside = true;
    for (int i = 0; i < 3; ++i) {
        const int j = (i + 1) % 3;
        const int k = (i + 2) % 3;
        if (volume * dot(apex, cross(spokes[j], spokes[k])) >= 0) {
            inside = false;
            nearest.keep_nearer(on_triangle(simplex, 3, j, k));
        }
    }
    return inside ? Nearest{.square = 0} : nearest;
}

Nearest on_simplex(const Simplex& simplex, int count) {
    if (count == 2) {
        return on_segment(simplex, 0, 1);
    }
    return count == 3 ? on_triangle(simplex, 0, 1, 2) : on_tetrahedron(simplex);
}

} // namespace

CoreGap core_gap(const Convex& a, const Convex& b, DVec3 offset, DVec3 travel) {
    const auto least_along = [&](DVec3 direction) {
        const Vec3 on_first = a.support(direction);
        const float fraction = dot(travel, direction) < 0 ? 1 : 0;
        return Difference{widen(b.support(-direction)) - widen(on_first) + offset +
                              travel * fraction,
                          on_first, fraction};
    };

    Simplex simplex{least_along(offset + widen(b.ball.centre - a.ball.centre))};
    int count = 1;
    Nearest nearest{simplex[0].position, {1}, dot(simplex[0].position, simplex[0].position)};
    for (int i = 0; i < max_iterations && nearest.square > least_distance * least_distance; ++i) {
        simplex[count] = least_along(nearest.position);
        if (nearest.square - dot(simplex[count].position, nearest.position) <=
            accuracy * std::sqrt(nearest.square)) {
            break;
        }
        const Nearest next = on_simplex(simplex, count + 1);
        if (!(next.square < nearest.square)) {
            break;
        }

        nearest = next;
        count = 0;
        for (int j = 0; j < 4; ++j) {
            if (next.weights[j] > 0) {
                nearest.weights[count] = next.weights[j];
                simplex[count++] = simplex[j];
            }
        }
    }

    CoreGap gap;
    for (int i = 0; i < count; ++i) {
        gap.point += widen(simplex[i].on_first) * nearest.weights[i];
        gap.fraction += simplex[i].fraction * nearest.weights[i];
    }
    if (nearest.square > least_distance * least_distance) {
        gap.distance = std::sqrt(nearest.square);
        gap.normal = nearest.position / gap.distance;
    }
    return gap;
}

} // namespace orrery::physics
