#include "shapes.hpp"

#include <array>
#include <cmath>

namespace orrery::renderer {
namespace {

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

    const auto side = static_cast<std::uint32_t>(steps.size());
    for (std::uint32_t row = 0; row + 1 < side; ++row) {
        for (std::uint32_t column = 0; column + 1 < side; ++column) {
            const std::uint32_t a = first + row * side + column;
            const std::uint32_t b = a + side;
            mesh.indices.insert(mesh.indices.end(), {a, a + 1, b + 1, a, b + 1, b});
        }
    }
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

} // namespace

orr_primitive ShapeMesh::primitive() const {
    return {.positions = &positions.front().x,
            .normals = &normals.front().x,
            .indices = indices.data(),
            .vertex_count = static_cast<std::uint32_t>(positions.size()),
            .index_count = static_cast<std::uint32_t>(indices.size()),
            .topology = ORR_TOPOLOGY_TRIANGLES,
            .bounds = {{-1, -1, -1}, {1, 1, 1}}};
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

} // namespace orrery::renderer
