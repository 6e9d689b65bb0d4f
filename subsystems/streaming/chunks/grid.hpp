// The squares into which chunks cut the world, seen from above.
#pragma once

#include "../generators/noise.hpp"

#include <orrery/math.hpp>

#include <algorithm>
#include <compare>
#include <cstdint>

namespace orrery::streaming {

struct Square {
    std::int32_t x = 0;
    std::int32_t z = 0;

    friend constexpr auto operator<=>(Square, Square) = default;
};

/// Square (x, z) reaches from (x, z) * size to (x + 1, z + 1) * size.
struct Grid {
    /// The number of the last square in each direction.
    static constexpr double farthest = 1e8;

    double size;

    [[nodiscard]] Square square_at(DVec3 place) const { return {line(place.x), line(place.z)}; }

    [[nodiscard]] DVec3 centre(Square square) const {
        return {(square.x + 0.5) * size, 0, (square.z + 0.5) * size};
    }

    /// Whether any of the square lies within `distance` of `place`.
    [[nodiscard]] bool is_near(Square square, DVec3 place, double distance) const {
        const DVec3 offset = place - centre(square);
        const double x = std::max(std::abs(offset.x) - size / 2, 0.0);
        const double z = std::max(std::abs(offset.z) - size / 2, 0.0);
        return x * x + z * z <= distance * distance;
    }

    template <class Visit> void each_near(DVec3 place, double distance, const Visit& visit) const {
        const Square first = square_at(place - DVec3{distance, 0, distance});
        const Square last = square_at(place + DVec3{distance, 0, distance});
        for (std::int32_t x = first.x; x <= last.x; ++x) {
            for (std::int32_t z = first.z; z <= last.z; ++z) {
                if (is_near({x, z}, place, distance)) {
                    visit(Square{x, z});
                }
            }
        }
    }

private:
    [[nodiscard]] std::int32_t line(double metres) const {
        const double lines = metres / size;
        return static_cast<std::int32_t>(
            lattice_below(lines > -farthest ? std::min(lines, farthest) : -farthest));
    }
};

} // namespace orrery::streaming
