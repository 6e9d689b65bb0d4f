#include "convex.hpp"

#include "shape_data.hpp"

namespace orrery::physics {
namespace {

// Bits 0, 1 and 2 of the number of a box's vertex say that its x, y and z are positive.
constexpr std::array<std::uint8_t, 24> box_loops{2, 6, 7, 3, 0, 1, 5, 4, 1, 3, 7, 5,
                                                 0, 4, 6, 2, 4, 5, 7, 6, 0, 2, 3, 1};
constexpr std::array<Vec3, 6> box_normals{
    {{0, 1, 0}, {0, -1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}}};
constexpr std::array<Edge, 12> box_edges{{{0, 1, 2, 4},
                                          {2, 3, 0, 6},
                                          {4, 5, 6, 0},
                                          {6, 7, 4, 2},
                                          {0, 2, 1, 4},
                                          {1, 3, 0, 5},
                                          {4, 6, 5, 0},
                                          {5, 7, 4, 1},
                                          {0, 4, 1, 2},
                                          {1, 5, 0, 3},
                                          {2, 6, 3, 0},
                                          {3, 7, 2, 1}}};

constexpr std::array<std::uint8_t, 6> triangle_loops{0, 1, 2, 0, 2, 1};
constexpr std::array<Edge, 3> triangle_edges{{{0, 1, 2, 2}, {1, 2, 0, 0}, {2, 0, 1, 1}}};
constexpr std::array<Edge, 1> segment_edges{{{0, 1, 0, 0}}};

} // namespace

Bounds Convex::bounds() const {
    Bounds all;
    for (const Vec3 vertex : vertices) {
        all = merge(all, {vertex, vertex});
    }
    return inflate(all, radius);
}

ConvexShape::ConvexShape(const Geometry& geometry) {
    ball = core_of(geometry);
    if (geometry.shape == Shape::hull) {
        const Hull& hull = geometry.data->hull;
        vertices = hull.vertices;
        faces = hull.faces;
        loops = hull.loops;
        edges = hull.edges;
        return;
    }

    if (geometry.shape == Shape::box) {
        make_box(geometry.half_extents);
    } else if (geometry.shape == Shape::capsule) {
        vertices_.add({0, -geometry.half_extents.y, 0});
        vertices_.add({0, geometry.half_extents.y, 0});
        edges = segment_edges;
        radius = geometry.radius();
    } else {
        vertices_.add({});
        radius = geometry.radius();
    }
    vertices = vertices_;
}

ConvexShape::ConvexShape(const Geometry& geometry, Quat rotation) : ConvexShape(geometry) {
    const Mat3 axes = axes_of(rotation);
    vertices_.shorten(0);
    for (const Vec3 vertex : vertices) {
        vertices_.add(axes * vertex);
    }
    faces_.shorten(0);
    for (const Face& face : faces) {
        faces_.add({axes * face.normal, face.offset, face.first, face.count});
    }
    vertices = vertices_;
    faces = faces_;
    ball.centre = axes * ball.centre;
}

void ConvexShape::make_box(Vec3 half) {
    for (const float z : {-half.z, half.z}) {
        for (const float y : {-half.y, half.y}) {
            vertices_.add({-half.x, y, z});
            vertices_.add({half.x, y, z});
        }
    }
    for (const Vec3 normal : box_normals) {
        faces_.add({normal, dot(absolute(normal), half),
                    static_cast<std::uint16_t>(4 * faces_.size()), 4});
    }
    faces = faces_;
    loops = box_loops;
    edges = box_edges;
}

ConvexTriangle::ConvexTriangle(const std::array<Vec3, 3>& corners) : vertices_(corners) {
    const DVec3 first = widen(corners[0]);
    const Vec3 normal =
        narrow(normalize(cross(widen(corners[1]) - first, widen(corners[2]) - first)));
    const auto offset = static_cast<float>(dot(widen(normal), first));
    faces_ = {{{normal, offset, 0, 3}, {-normal, -offset, 3, 3}}};

    vertices = vertices_;
    faces = faces_;
    loops = triangle_loops;
    edges = triangle_edges;

    // It has no inside, so the other shape of a pair sets the tolerances.
    ball = {corners[0], std::numeric_limits<float>::max()};
}

Vec3 perpendicular(Vec3 v) {
    const Vec3 across = cross(v, std::abs(v.z) > std::abs(v.x) ? right : forward);
    return dot(across, across) > 0 ? normalize(across) : up;
}

} // namespace orrery::physics
