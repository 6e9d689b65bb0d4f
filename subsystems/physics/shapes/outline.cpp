// A shape as lines and as triangles.
#include "shape_data.hpp"

namespace orrery::physics {
namespace {

using LineVisitor = std::function<void(Vec3, Vec3)>;

/// From `centre + from`, through `centre + through`, to `centre - from`.
void half_circle(Vec3 centre, Vec3 from, Vec3 through, const LineVisitor& visit) {
    constexpr int segments = 12;
    Vec3 last = centre + from;
    for (int i = 1; i <= segments; ++i) {
        const float angle = pi * static_cast<float>(i) / segments;
        const Vec3 next = centre + from * cos(angle) + through * sin(angle);
        visit(last, next);
        last = next;
    }
}

/// A sphere is a capsule of no height.
void outline_capsule(float radius, float half_height, const LineVisitor& visit) {
    const Mat3 axes = diagonal(all_parts(radius));
    const Vec3 top = up * half_height;
    for (const float side : {1.0F, -1.0F}) {
        half_circle(top * side, axes.x, axes.y * side, visit);
        half_circle(top * side, axes.z, axes.y * side, visit);
        half_circle(top, axes.x, axes.z * side, visit);
        if (half_height > 0) {
            half_circle(-top, axes.x, axes.z * side, visit);
            visit(axes.x * side - top, axes.x * side + top);
            visit(axes.z * side - top, axes.z * side + top);
        }
    }
}

/// Of the triangles that share an edge, the first shows it.
void outline_surface(const Surface& surface, const LineVisitor& visit) {
    surface.each([&](const Triangle& triangle) {
        for (std::uint32_t i = 0; i < 3; ++i) {
            const std::uint32_t next = (i + 1) % 3;
            bool first = true;
            const auto look = [&](const Triangle& other) {
                first = first && (other.number >= triangle.number ||
                                  std::ranges::count(other.vertices, triangle.vertices[next]) == 0);
            };
            surface.around(triangle.vertices[i], std::cref(look));
            if (first) {
                visit(triangle.corners[i], triangle.corners[next]);
            }
        }
    });
}

} // namespace

std::size_t surface_size(const Geometry& geometry) {
    return geometry.is_convex() ? 0 : geometry.data->surface->size();
}

void each_line(const Geometry& geometry, const LineVisitor& visit) {
    if (!geometry.is_convex()) {
        outline_surface(*geometry.data->surface, visit);
        return;
    }
    const ConvexShape convex(geometry);
    if (convex.faces.empty()) {
        outline_capsule(convex.radius, convex.vertices.back().y, visit);
        return;
    }
    for (const Edge& edge : convex.edges) {
        visit(convex.vertices[edge.from], convex.vertices[edge.to]);
    }
}

void each_triangle(const Geometry& geometry,
                   const std::function<void(const std::array<Vec3, 3>&)>& visit) {
    if (!geometry.is_convex()) {
        geometry.data->surface->each([&](const Triangle& triangle) { visit(triangle.corners); });
        return;
    }
    const ConvexShape convex(geometry);
    for (const Face& face : convex.faces) {
        const std::span loop = convex.loop(face);
        for (std::size_t i = 2; i < loop.size(); ++i) {
            visit(
                {convex.vertices[loop[0]], convex.vertices[loop[i - 1]], convex.vertices[loop[i]]});
        }
    }
}

} // namespace orrery::physics
