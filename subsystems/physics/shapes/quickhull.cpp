// Quickhull (Barber, Dobkin and Huhdanpaa) on a grid of integers. There, which side of a plane a
// point lies on is exact, so duplicate, collinear and coplanar points need no care.
#include "quickhull.hpp"

#include <orrery/error.hpp>

namespace orrery::physics {
namespace {

using Point = Vector3<std::int64_t>;
using Corners = std::array<std::uint32_t, 3>;

/// Six times its cube, which bounds a triple product, fits 63 bits.
constexpr double grid_size = 1 << 20;

/// In steps of the grid.
constexpr double tolerance = 16;

constexpr DVec3 real(Point p) {
    return {static_cast<double>(p.x), static_cast<double>(p.y), static_cast<double>(p.z)};
}

struct Facet {
    Corners corners;
    Point origin;
    Point normal;
    double normal_length = 0;
    std::vector<Point> outside; ///< Each point is in the list of one facet that it lies above.
    Point peak;                 ///< The highest of those.
    double peak_height = 0;

    [[nodiscard]] bool sees(Point point) const { return dot(normal, point - origin) > 0; }

    [[nodiscard]] double height(Point point) const {
        return static_cast<double>(dot(normal, point - origin)) / normal_length;
    }

    void take(Point point) {
        outside.push_back(point);
        if (const double above = height(point); above > peak_height) {
            peak_height = above;
            peak = point;
        }
    }
};

class Builder {
public:
    explicit Builder(std::span<const Point> points) {
        add_tetrahedron(points);
        share_out(points, 0);
    }

    bool grow() {
        if (highest().peak_height < tolerance) {
            share_out_again();
        }
        if (highest().peak_height < tolerance) {
            return false;
        }
        add_vertex(highest().peak);
        return true;
    }

    [[nodiscard]] std::span<const Point> vertices() const { return vertices_; }
    [[nodiscard]] std::span<const Facet> facets() const { return facets_; }

private:
    [[nodiscard]] const Facet& highest() const {
        return *std::ranges::max_element(facets_, {}, &Facet::peak_height);
    }

    void add_tetrahedron(std::span<const Point> points) {
        const auto farthest = [&](const auto& distance) {
            return *std::ranges::max_element(points, {}, distance);
        };
        const Point a = farthest([&](Point p) { return dot(p - points[0], p - points[0]); });
        const Point b = farthest([&](Point p) { return dot(p - a, p - a); });
        const Point c = farthest([&](Point p) { return length(real(cross(b - a, p - a))); });
        const Point normal = cross(b - a, c - a);
        const Point d = farthest([&](Point p) { return std::abs(dot(normal, p - a)); });
        const auto volume = static_cast<double>(dot(normal, d - a));
        if (std::abs(volume) <= tolerance * length(real(normal))) {
            throw Error("its vertices lie in one plane, so the hull is flat");
        }

        vertices_ = volume < 0 ? std::vector{a, b, c, d} : std::vector{a, c, b, d};
        for (const Corners& corners : {Corners{0, 1, 2}, {1, 0, 3}, {2, 1, 3}, {0, 2, 3}}) {
            add_facet(corners);
        }
    }

    void add_facet(const Corners& corners) {
        const Point origin = vertices_[corners[0]];
        const Point normal = cross(vertices_[corners[1]] - origin, vertices_[corners[2]] - origin);
        facets_.push_back({corners, origin, normal, length(real(normal))});
    }

    void share_out(std::span<const Point> points, std::size_t first_facet) {
        const std::span fresh = std::span(facets_).subspan(first_facet);
        for (const Point point : points) {
            Facet& facet = *std::ranges::max_element(
                fresh, {}, [&](const Facet& one) { return one.height(point); });
            if (facet.sees(point)) {
                facet.take(point);
            }
        }
    }

    /// A point that is barely above its own facet may be well above an older one.
    void share_out_again() {
        std::vector<Point> points;
        for (Facet& facet : facets_) {
            points.insert(points.end(), facet.outside.begin(), facet.outside.end());
            facet.outside.clear();
            facet.peak_height = 0;
        }
        share_out(points, 0);
    }

    /// Replaces the facets that see `apex` by a cone from their horizon.
    void add_vertex(Point apex) {
        std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
        std::vector<Point> orphans;
        for (const Facet& facet : facets_) {
            if (facet.sees(apex)) {
                const auto [a, b, c] = facet.corners;
                edges.insert(edges.end(), {{a, b}, {b, c}, {c, a}});
                orphans.insert(orphans.end(), facet.outside.begin(), facet.outside.end());
            }
        }
        std::erase_if(facets_, [&](const Facet& facet) { return facet.sees(apex); });

        const std::size_t kept = facets_.size();
        const auto index = static_cast<std::uint32_t>(vertices_.size());
        vertices_.push_back(apex);
        for (const auto& [from, to] : edges) {
            if (std::ranges::find(edges, std::pair{to, from}) == edges.end()) {
                add_facet({from, to, index});
            }
        }
        share_out(orphans, kept);
    }

    std::vector<Point> vertices_;
    std::vector<Facet> facets_;
};

} // namespace

HullTriangles quickhull(std::span<const Vec3> points, std::uint32_t max_vertices) {
    if (points.empty()) {
        throw Error("it has no vertices to make a hull of");
    }
    Bounds bounds;
    for (const Vec3 point : points) {
        bounds = merge(bounds, {point, point});
    }
    const DVec3 low = widen(bounds.low);
    const DVec3 size = widen(bounds.high) - low;
    const double step = std::max({size.x, size.y, size.z, 1e-30}) / grid_size;

    std::vector<Point> snapped;
    snapped.reserve(points.size());
    for (const Vec3 point : points) {
        const DVec3 cell = (widen(point) - low) / step;
        snapped.push_back({std::llround(cell.x), std::llround(cell.y), std::llround(cell.z)});
    }

    Builder builder(snapped);
    while (builder.vertices().size() < max_vertices && builder.grow()) {
    }

    HullTriangles hull{.tolerance = tolerance * step};
    for (const Point vertex : builder.vertices()) {
        hull.vertices.push_back(low + real(vertex) * step);
    }
    for (const Facet& facet : builder.facets()) {
        hull.triangles.push_back(facet.corners);
    }
    return hull;
}

} // namespace orrery::physics
