#include "half_spaces.hpp"

#include <algorithm>
#include <vector>

namespace orrery::character {
namespace {

constexpr double easy_stretch = 100;
constexpr double rounding = 1e-9;

/// Normals that span a smaller area or volume than this meet nowhere useful.
constexpr double least_span = 1e-6;

/// A half space as seen from the target, with a normal of length one.
struct Bound {
    DVec3 normal;
    double least = 0;
};

/// Visits the point nearest to the origin on each plane, each crease of two and each corner of
/// three. The answer is one of them, so a narrow crease takes no iterations and cannot jitter.
template <class Visit> void each_candidate(std::span<const Bound> bounds, const Visit& visit) {
    const auto visit_corner = [&](const Bound& a, const Bound& b, const Bound& c) {
        const double volume = dot(a.normal, cross(b.normal, c.normal));
        if (std::abs(volume) > least_span) {
            visit((cross(b.normal, c.normal) * a.least + cross(c.normal, a.normal) * b.least +
                   cross(a.normal, b.normal) * c.least) /
                  volume);
        }
    };
    for (std::size_t i = 0; i < bounds.size(); ++i) {
        const Bound& a = bounds[i];
        visit(a.normal * a.least);
        for (std::size_t j = 0; j < i; ++j) {
            const Bound& b = bounds[j];
            visit_corner(a, b, {normalize(cross(a.normal, b.normal)), 0});
            for (const Bound& c : bounds.first(j)) {
                visit_corner(a, b, c);
            }
        }
    }
}

} // namespace

std::optional<Vec3> nearest_within(std::span<const HalfSpace> spaces, Vec3 target, Vec3 easy) {
    const auto stretched = [axis = widen(easy)](DVec3 v) {
        return v + axis * (dot(v, axis) * (easy_stretch - 1));
    };
    std::vector<Bound> bounds;
    for (const HalfSpace& space : spaces) {
        const DVec3 normal = stretched(widen(space.normal));
        const double lack = space.least - dot(widen(space.normal), widen(target));
        bounds.push_back({normalize(normal), lack / length(normal)});
    }

    std::optional<DVec3> best;
    const auto consider = [&](DVec3 shift) {
        const auto allows = [&](const Bound& bound) {
            return dot(bound.normal, shift) >= bound.least - rounding;
        };
        if ((!best || dot(shift, shift) < dot(*best, *best)) &&
            std::ranges::all_of(bounds, allows)) {
            best = shift;
        }
    };
    consider({});
    each_candidate(bounds, consider);
    return best ? std::optional(narrow(widen(target) + stretched(*best))) : std::nullopt;
}

} // namespace orrery::character
