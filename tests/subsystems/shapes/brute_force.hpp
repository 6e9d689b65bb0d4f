// Gaps between convex shapes by trying every direction, with none of the code under test.
#pragma once

#include <orrery/math.hpp>

#include <span>
#include <vector>

namespace orrery::physics {

/// All that lies within `radius` of the convex hull of `points`.
struct Piece {
    std::vector<DVec3> points;
    double radius = 0;

    /// It is stretched over all that it covers from `from` to `to`.
    [[nodiscard]] Piece swept(DVec3 from, DVec3 to) const;
};

double gap_along(const Piece& a, const Piece& b, DVec3 direction);

/// The gap, or minus the depth of the overlap, for the piece of `a` for which it is least.
double true_gap(std::span<const Piece> a, const Piece& b);

/// Negative inside.
double distance_to(std::span<const Piece> pieces, DVec3 point);

} // namespace orrery::physics
