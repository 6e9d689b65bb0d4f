// Turns the triangles of a convex hull into polygons, and weighs it.
#include "hull.hpp"

#include "quickhull.hpp"

#include <map>
#include <numeric>

namespace orrery::physics {
namespace {

using Indices = std::vector<std::uint32_t>;

struct HullPolygon {
    DVec3 normal;
    Indices loop;
};

struct Polygons {
    std::vector<HullPolygon> all;
    Indices of_triangle;
};

/// Twice the area, along the normal.
DVec3 area_of(const HullTriangles& hull, std::uint32_t triangle) {
    const auto [a, b, c] = hull.triangles[triangle];
    return cross(hull.vertices[b] - hull.vertices[a], hull.vertices[c] - hull.vertices[a]);
}

/// The corners among the vertices of a flat convex polygon, counter-clockwise.
Indices outline_of(const HullTriangles& hull, Indices loop, DVec3 normal) {
    std::ranges::sort(loop);
    loop.erase(std::ranges::unique(loop).begin(), loop.end());
    const DVec3 along = widen(perpendicular(narrow(normal)));
    const DVec3 across = cross(normal, along);
    std::ranges::sort(loop, {}, [&](std::uint32_t i) {
        return std::tuple{dot(hull.vertices[i], along), dot(hull.vertices[i], across), i};
    });

    // How far `b` stands out from the line from `a` to `c`.
    const auto bulge = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        const DVec3 line = normalize(hull.vertices[c] - hull.vertices[a]);
        return dot(cross(hull.vertices[b] - hull.vertices[a], line), normal);
    };

    // Andrew's monotone chain: one side, and then the other.
    Indices outline;
    for (int side = 0; side < 2; ++side) {
        const std::size_t start = outline.size();
        for (const std::uint32_t next : loop) {
            while (outline.size() >= start + 2 &&
                   bulge(outline[outline.size() - 2], outline.back(), next) <= 0) {
                outline.pop_back();
            }
            outline.push_back(next);
        }
        outline.pop_back();
        std::ranges::reverse(loop);
    }

    for (std::size_t i = outline.size(); i-- > 0 && outline.size() > 3;) {
        const std::size_t count = outline.size();
        if (bulge(outline[(i + count - 1) % count], outline[i], outline[(i + 1) % count]) <
            hull.tolerance) {
            outline.erase(outline.begin() + static_cast<std::ptrdiff_t>(i));
        }
    }
    return outline;
}

/// The largest triangles go first, and each takes those that lie in its plane.
Polygons merge_triangles(const HullTriangles& hull) {
    constexpr std::uint32_t none = UINT32_MAX;
    Indices order(hull.triangles.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {},
                      [&](std::uint32_t i) { return std::pair{-length(area_of(hull, i)), i}; });

    Polygons polygons{.of_triangle = Indices(order.size(), none)};
    for (const std::uint32_t seed : order) {
        if (polygons.of_triangle[seed] != none) {
            continue;
        }
        const DVec3 normal = normalize(area_of(hull, seed));
        const DVec3 origin = hull.vertices[hull.triangles[seed][0]];
        const auto in_plane = [&](std::uint32_t vertex) {
            return dot(origin - hull.vertices[vertex], normal) < hull.tolerance / 2;
        };

        Indices members;
        DVec3 area;
        for (const std::uint32_t i : order) {
            if (polygons.of_triangle[i] == none &&
                std::ranges::all_of(hull.triangles[i], in_plane)) {
                polygons.of_triangle[i] = static_cast<std::uint32_t>(polygons.all.size());
                members.insert(members.end(), hull.triangles[i].begin(), hull.triangles[i].end());
                area += area_of(hull, i);
            }
        }
        const DVec3 mean = dot(normalize(area), normal) > 0.99 ? normalize(area) : normal;
        polygons.all.push_back({mean, outline_of(hull, members, mean)});
    }
    return polygons;
}

/// Quickhull may pick a point in the middle of a face or an edge. These are the others.
std::vector<Vec3> corners_of(const HullTriangles& hull) {
    std::vector<Vec3> corners;
    for (const HullPolygon& polygon : merge_triangles(hull).all) {
        for (const std::uint32_t vertex : polygon.loop) {
            corners.push_back(narrow(hull.vertices[vertex]));
        }
    }
    return corners;
}

/// Those between two polygons.
std::vector<Edge> edges_of(const HullTriangles& hull, const Polygons& polygons) {
    struct Side {
        std::uint32_t polygon;
        std::uint32_t vertex;
    };
    std::map<std::pair<std::uint32_t, std::uint32_t>, Side> sides;
    for (std::size_t i = 0; i < hull.triangles.size(); ++i) {
        const auto [a, b, c] = hull.triangles[i];
        sides[{a, b}] = {polygons.of_triangle[i], c};
        sides[{b, c}] = {polygons.of_triangle[i], a};
        sides[{c, a}] = {polygons.of_triangle[i], b};
    }

    const auto byte = [](std::uint32_t index) { return static_cast<std::uint8_t>(index); };
    std::vector<Edge> edges;
    for (const auto& [ends, side] : sides) {
        const auto [from, to] = ends;
        const Side& other = sides.at({to, from});
        if (from < to && side.polygon != other.polygon) {
            edges.push_back({byte(from), byte(to), byte(side.vertex), byte(other.vertex)});
        }
    }
    return edges;
}

/// Sums over the tetrahedra between the triangles and one vertex.
MassProperties weigh(const HullTriangles& hull, DVec3 scale) {
    const DVec3 apex = hull.vertices[0];
    const auto rolled = [](DVec3 v) { return DVec3{v.y, v.z, v.x}; };
    double volume = 0;
    DVec3 centre;
    DVec3 squares;  // The integrals of xx, yy and zz.
    DVec3 products; // Those of xy, yz and zx.
    for (const auto& [i, j, k] : hull.triangles) {
        const DVec3 a = (hull.vertices[i] - apex) * scale;
        const DVec3 b = (hull.vertices[j] - apex) * scale;
        const DVec3 c = (hull.vertices[k] - apex) * scale;
        const double part = dot(a, cross(b, c)) / 6;
        volume += part;
        centre += (a + b + c) * (part / 4);
        for (const DVec3 v : {a, b, c, a + b + c}) {
            squares += v * v * (part / 20);
            products += v * rolled(v) * (part / 20);
        }
    }

    centre = centre / volume;
    const Vec3 s = narrow(squares / volume - centre * centre);
    const Vec3 p = narrow(centre * rolled(centre) - products / volume);
    return {static_cast<float>(volume),
            narrow(apex * scale + centre),
            {{s.y + s.z, p.x, p.z}, {p.x, s.z + s.x, p.y}, {p.z, p.y, s.x + s.y}}};
}

} // namespace

Hull make_hull(std::span<const Vec3> points, DVec3 scale) {
    const HullTriangles triangles =
        quickhull(corners_of(quickhull(points, max_hull_vertices)), max_hull_vertices);
    const Polygons polygons = merge_triangles(triangles);

    Hull hull{.edges = edges_of(triangles, polygons), .mass = weigh(triangles, scale)};
    for (const DVec3 vertex : triangles.vertices) {
        hull.vertices.push_back(narrow(vertex * scale));
    }

    hull.core = {hull.mass.centre, std::numeric_limits<float>::max()};
    const DVec3 shrink{1 / scale.x, 1 / scale.y, 1 / scale.z};
    for (const HullPolygon& polygon : polygons.all) {
        const Vec3 normal = narrow(normalize(polygon.normal * shrink));
        const float offset = Convex{hull.vertices}.extent(normal);
        hull.faces.push_back({normal, offset, static_cast<std::uint16_t>(hull.loops.size()),
                              static_cast<std::uint16_t>(polygon.loop.size())});
        for (const std::uint32_t vertex : polygon.loop) {
            hull.loops.push_back(static_cast<std::uint8_t>(vertex));
        }
        hull.core.radius = std::min(hull.core.radius, offset - dot(normal, hull.core.centre));
    }
    return hull;
}

} // namespace orrery::physics
