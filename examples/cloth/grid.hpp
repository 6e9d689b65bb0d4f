// The shape of a cloth: where its points start, which are tied together, and which way they face.
#pragma once

#include "cloth.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace cloth {

/// Where a point is while the cloth lies flat, in its entity's frame.
inline orrery::DVec3 flat_position(const Cloth& cloth, std::uint32_t point) {
    const std::uint32_t column = point % cloth.columns;
    const std::uint32_t row = point / cloth.columns;
    return {double{cloth.size.x} * column / (cloth.columns - 1),
            -double{cloth.size.y} * row / (cloth.rows - 1), 0};
}

inline bool is_pinned(const Cloth& cloth, std::uint32_t point) {
    return (cloth.pins == Pins::left_edge && point % cloth.columns == 0) ||
           (cloth.pins == Pins::top_edge && point < cloth.columns) ||
           (cloth.pins == Pins::top_corners && (point == 0 || point == cloth.columns - 1));
}

/// Calls `visit(a, b, rest_length)` for each two points that lie `across` columns and `down` rows
/// apart.
template <class Visit>
void each_link(const Cloth& cloth, int across, int down, const Visit& visit) {
    const auto columns = static_cast<int>(cloth.columns);
    const auto rows = static_cast<int>(cloth.rows);
    const double rest_length = length(orrery::DVec3{double{cloth.size.x} * across / (columns - 1),
                                                    double{cloth.size.y} * down / (rows - 1), 0});
    for (int row = 0; row + down < rows; ++row) {
        for (int column = across < 0 ? -across : 0; column < columns && column + across < columns;
             ++column) {
            visit(row * columns + column, (row + down) * columns + column + across, rest_length);
        }
    }
}

/// The links along the warp and the weft, which do not stretch.
template <class Visit> void each_thread(const Cloth& cloth, const Visit& visit) {
    each_link(cloth, 1, 0, visit);
    each_link(cloth, 0, 1, visit);
}

inline std::vector<orrery::DVec3> normals_of(const Cloth& cloth, std::span<const Point> points) {
    std::vector<orrery::DVec3> normals(points.size());
    for (std::uint32_t i = 0; i < points.size(); ++i) {
        const std::uint32_t left = i % cloth.columns > 0 ? i - 1 : i;
        const std::uint32_t right = (i + 1) % cloth.columns > 0 ? i + 1 : i;
        const std::uint32_t above = i >= cloth.columns ? i - cloth.columns : i;
        const std::uint32_t below = i + cloth.columns < points.size() ? i + cloth.columns : i;
        normals[i] = normalize(cross(points[right].position - points[left].position,
                                     points[above].position - points[below].position));
    }
    return normals;
}

} // namespace cloth
