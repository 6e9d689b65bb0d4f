// One form for every convex shape: a core, which is a point, a segment, a triangle or a polyhedron,
// and a radius around it.
#pragma once

#include "fixed_list.hpp"
#include "geometry.hpp"

#include <span>

namespace orrery::physics {

inline constexpr std::uint32_t max_hull_vertices = 128;
inline constexpr std::uint32_t max_hull_faces = 2 * max_hull_vertices - 4;

struct Face {
    Vec3 normal;
    float offset = 0;        ///< Of its plane, along the normal.
    std::uint16_t first = 0; ///< In `loops`, where its vertices run counter-clockwise.
    std::uint16_t count = 0;
};

/// Four vertices: the ends, and one more of the face on each side.
struct Edge {
    std::uint8_t from = 0;
    std::uint8_t to = 0;
    std::uint8_t left = 0;
    std::uint8_t right = 0;
};

/// It owns nothing.
struct Convex {
    std::span<const Vec3> vertices;
    std::span<const Face> faces;
    std::span<const std::uint8_t> loops;
    std::span<const Edge> edges;
    float radius = 0;
    Ball ball; ///< Inside it. Tolerances are parts of its radius.

    [[nodiscard]] std::span<const std::uint8_t> loop(const Face& face) const {
        return loops.subspan(face.first, face.count);
    }

    /// The vertex that lies farthest along `direction`.
    [[nodiscard]] Vec3 support(DVec3 direction) const {
        Vec3 best = vertices[0];
        double farthest = dot(widen(best), direction);
        for (const Vec3 vertex : vertices.subspan(1)) {
            const double along = dot(widen(vertex), direction);
            if (along > farthest) {
                farthest = along;
                best = vertex;
            }
        }
        return best;
    }

    /// How far the shape reaches along a direction of length one.
    [[nodiscard]] float extent(Vec3 direction) const {
        return dot(support(widen(direction)), direction) + radius;
    }

    [[nodiscard]] Bounds bounds() const;
};

/// The convex form of a geometry, which must outlive it.
class ConvexShape : public Convex {
public:
    explicit ConvexShape(const Geometry& geometry);
    ConvexShape(const Geometry& geometry, Quat rotation);
    ConvexShape(const ConvexShape&) = delete;
    ConvexShape& operator=(const ConvexShape&) = delete;

private:
    void make_box(Vec3 half);

    FixedList<Vec3, max_hull_vertices> vertices_;
    FixedList<Face, max_hull_faces> faces_;
};

/// It has two faces, the front one first.
class ConvexTriangle : public Convex {
public:
    explicit ConvexTriangle(const std::array<Vec3, 3>& corners);
    ConvexTriangle(const ConvexTriangle&) = delete;
    ConvexTriangle& operator=(const ConvexTriangle&) = delete;

private:
    std::array<Vec3, 3> vertices_;
    std::array<Face, 2> faces_;
};

/// Some direction of length one at a right angle to `v`; up if `v` is zero.
Vec3 perpendicular(Vec3 v);

} // namespace orrery::physics
