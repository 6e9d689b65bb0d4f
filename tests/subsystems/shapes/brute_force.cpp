#include "brute_force.hpp"

#include <algorithm>

namespace orrery::physics {
namespace {

double farthest_along(const Piece& piece, DVec3 direction) {
    double farthest = -1e30;
    for (const DVec3 point : piece.points) {
        farthest = std::max(farthest, dot(point, direction));
    }
    return farthest + piece.radius;
}

/// Visits the normals of every three points of `a`, and the ways to each point of `b` from every
/// point and line of `a`, and across every line of each.
template <class Visit> void each_direction(const Piece& a, const Piece& b, const Visit& visit) {
    for (std::size_t i = 0; i < a.points.size(); ++i) {
        for (const DVec3 other : b.points) {
            visit(other - a.points[i]);
        }
        for (std::size_t j = 0; j < i; ++j) {
            const DVec3 line = a.points[j] - a.points[i];
            for (std::size_t k = 0; k < j; ++k) {
                visit(cross(line, a.points[k] - a.points[i]));
            }
            for (std::size_t k = 0; k < b.points.size(); ++k) {
                visit(cross(line, cross(line, b.points[k] - a.points[i])));
                for (std::size_t l = 0; l < k; ++l) {
                    visit(cross(line, b.points[l] - b.points[k]));
                }
            }
        }
    }
}

} // namespace

Piece Piece::swept(DVec3 from, DVec3 to) const {
    Piece all{{}, radius};
    for (const DVec3 point : points) {
        all.points.push_back(point + from);
        if (to != from) {
            all.points.push_back(point + to);
        }
    }
    return all;
}

double gap_along(const Piece& a, const Piece& b, DVec3 direction) {
    return -farthest_along(b, -direction) - farthest_along(a, direction);
}

double true_gap(std::span<const Piece> a, const Piece& b) {
    double least = 1e30;
    for (const Piece& piece : a) {
        double best = -1e30;
        const auto consider = [&](DVec3 direction) {
            if (best < least && dot(direction, direction) > 1e-30) {
                const DVec3 unit = normalize(direction);
                best = std::max({best, gap_along(piece, b, unit), gap_along(piece, b, -unit)});
            }
        };
        consider({0, 1, 0});
        each_direction(piece, b, consider);
        each_direction(b, piece, consider);
        least = std::min(least, best);
    }
    return least;
}

double distance_to(std::span<const Piece> pieces, DVec3 point) {
    return true_gap(pieces, {{point}});
}

} // namespace orrery::physics
