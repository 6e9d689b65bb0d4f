#include "shapes.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace orrery::renderer {
namespace {

/// Covers the vertices from `first` to the last, which lie in rows of `width`, with quads.
void add_grid(ShapeMesh& mesh, std::uint32_t first, std::uint32_t width) {
    for (std::uint32_t row = first; row + width < mesh.positions.size(); row += width) {
        for (std::uint32_t a = row; a + 1 < row + width; ++a) {
            const std::uint32_t b = a + width;
            mesh.indices.insert(mesh.indices.end(), {a, a + 1, b + 1, a, b + 1, b});
        }
    }
}

/// `steps` are where the grid lines cross each face, from -1 to 1.
void add_face(ShapeMesh& mesh, Vec3 normal, Vec3 across, const std::vector<float>& steps) {
    const Vec3 along = cross(normal, across);
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    for (const float v : steps) {
        for (const float u : steps) {
            mesh.positions.push_back(normal + across * u + along * v);
            mesh.normals.push_back(normal);
        }
    }
    add_grid(mesh, first, static_cast<std::uint32_t>(steps.size()));
}

ShapeMesh cube(const std::vector<float>& steps) {
    constexpr std::array<Vec3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    ShapeMesh mesh;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        add_face(mesh, axes[axis], axes[(axis + 1) % 3], steps);
        add_face(mesh, -axes[axis], axes[(axis + 1) % 3], steps);
    }
    return mesh;
}

/// The vertex of a box that is at `corner`, on the face that `direction` points out of.
std::uint32_t vertex_of(const ShapeMesh& box, Vec3 corner, Vec3 direction) {
    std::uint32_t index = 0;
    while (box.positions[index] != corner || box.normals[index] != direction) {
        ++index;
    }
    return index;
}

struct Face {
    Vec3 normal;
    float area = 0;
};

/// A triangle's corner, and where its vertex's number goes in the list of indices.
struct Corner {
    Vec3 position;
    std::uint32_t index = 0;
};

/// Gives the corners of one place their vertices. Those with one normal share one.
void add_vertices(ShapeMesh& mesh, std::span<const Corner> corners, std::span<const Face> faces,
                  float least_cosine) {
    const auto first = static_cast<std::ptrdiff_t>(mesh.normals.size());
    for (const Corner& corner : corners) {
        Vec3 sum;
        for (const Corner& other : corners) {
            const Face& face = faces[other.index / 3];
            if (dot(face.normal, faces[corner.index / 3].normal) >= least_cosine) {
                sum += face.normal * face.area;
            }
        }

        const Vec3 normal = narrow(normalize(widen(sum)));
        const auto same = std::find(mesh.normals.begin() + first, mesh.normals.end(), normal);
        mesh.indices[corner.index] = static_cast<std::uint32_t>(same - mesh.normals.begin());
        if (same == mesh.normals.end()) {
            mesh.positions.push_back(corner.position);
            mesh.normals.push_back(normal);
        }
    }
}

/// Smoothing costs the square of the corners in one place, so more than this are taken in groups.
constexpr std::ptrdiff_t most_smoothed_corners = 1024;

orr_bounds bounds_of(std::span<const Vec3> points) {
    const auto along = [&](float Vec3::* axis) { return std::ranges::minmax(points, {}, axis); };
    const auto [left, right] = along(&Vec3::x);
    const auto [bottom, top] = along(&Vec3::y);
    const auto [back, front] = along(&Vec3::z);
    return {{left.x, bottom.y, back.z}, {right.x, top.y, front.z}};
}

} // namespace

orr_primitive ShapeMesh::primitive() const {
    return {.positions = &positions.front().x,
            .normals = &normals.front().x,
            .indices = indices.data(),
            .vertex_count = static_cast<std::uint32_t>(positions.size()),
            .index_count = static_cast<std::uint32_t>(indices.size()),
            .topology = ORR_TOPOLOGY_TRIANGLES,
            .bounds = bounds_of(positions)};
}

ShapeMesh box_mesh() {
    return cube({-1, 1});
}

ShapeMesh bevelled_box_mesh() {
    ShapeMesh mesh = box_mesh();
    for (std::uint32_t own = 0; own < mesh.positions.size(); ++own) {
        // The three faces at this corner, counter-clockwise as seen from outside.
        const Vec3 corner = mesh.positions[own];
        const Vec3 first = mesh.normals[own];
        const Vec3 second = (corner - first - cross(first, corner)) / 2;
        const Vec3 third = corner - first - second;

        // Each edge gets half of its quad from either end, and each corner is closed once.
        const std::uint32_t next = vertex_of(mesh, corner, second);
        const std::uint32_t last = vertex_of(mesh, corner, third);
        mesh.indices.insert(mesh.indices.end(),
                            {own, vertex_of(mesh, corner - third * 2, first), next});
        if (own < next && own < last) {
            mesh.indices.insert(mesh.indices.end(), {own, next, last});
        }
    }
    return mesh;
}

ShapeMesh sphere_mesh(std::uint32_t divisions) {
    // Equal angles keep the quads alike. Exact ends, and steps that mirror exactly, make the faces
    // meet with no cracks.
    std::vector<float> steps(divisions + 1, 1);
    const auto count = static_cast<float>(divisions);
    for (std::uint32_t i = 1; i < divisions; ++i) {
        steps[i] = std::tan((2 * static_cast<float>(i) - count) / count * pi / 4);
    }
    steps.front() = -1;

    ShapeMesh mesh = cube(steps);
    for (Vec3& position : mesh.positions) {
        position = normalize(position);
    }
    mesh.normals = mesh.positions;
    return mesh;
}

ShapeMesh capsule_mesh(std::uint32_t divisions) {
    const float step = pi / 2 / static_cast<float>(divisions);
    const std::uint32_t around = 4 * divisions;

    ShapeMesh mesh;
    for (std::uint32_t ring = 0; ring <= 2 * divisions + 1; ++ring) {
        // The two rings at the equator lie a hair to either side, which tells the shader their cap.
        const bool upper = ring > divisions;
        const std::uint32_t rise = upper ? ring - divisions - 1 : divisions - ring;
        const float latitude =
            std::max(static_cast<float>(rise) * step, 1e-6F) * (upper ? 1.F : -1.F);
        for (std::uint32_t i = 0; i <= around; ++i) {
            const float longitude = static_cast<float>(i % around) * step;
            mesh.positions.push_back(Vec3{std::sin(longitude), 0, std::cos(longitude)} *
                                         std::cos(latitude) +
                                     up * std::sin(latitude));
        }
    }
    mesh.normals = mesh.positions;
    add_grid(mesh, 0, around + 1);
    return mesh;
}

ShapeMesh join_triangles(std::span<const std::array<Vec3, 3>> triangles, float crease_radians) {
    std::vector<Face> faces;
    std::vector<Corner> corners;
    for (const auto& [a, b, c] : triangles) {
        const DVec3 across = cross(widen(b - a), widen(c - a));
        if (length(across) > 0) {
            faces.push_back({narrow(normalize(across)), static_cast<float>(length(across) / 2)});
            for (const Vec3 position : {a, b, c}) {
                corners.push_back({position, static_cast<std::uint32_t>(corners.size())});
            }
        }
    }
    std::ranges::sort(corners, {}, [](const Corner& corner) {
        return std::tuple(corner.position.x, corner.position.y, corner.position.z, corner.index);
    });

    ShapeMesh mesh;
    mesh.indices.resize(corners.size());
    for (auto first = corners.begin(); first != corners.end();) {
        const auto last = first + std::min(corners.end() - first, most_smoothed_corners);
        const auto end = std::find_if(
            first, last, [&](const Corner& corner) { return corner.position != first->position; });
        add_vertices(mesh, {first, end}, faces, std::cos(crease_radians));
        first = end;
    }
    return mesh;
}

} // namespace orrery::renderer
