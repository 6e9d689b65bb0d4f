// The geometry of colliders. The built-in shapes reach from -1 to 1 on each axis.
#pragma once

#include <orrery/abi/model.h>
#include <orrery/math.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace orrery::renderer {

struct ShapeMesh {
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    std::vector<std::uint32_t> indices;

    /// It points into this mesh, which must have a vertex, and names material 0.
    [[nodiscard]] orr_primitive primitive() const;
};

ShapeMesh box_mesh();

/// A box with triangles along its edges and at its corners. They have no area until the vertex
/// shader draws the faces back, by the same distance however the box is stretched.
ShapeMesh bevelled_box_mesh();

/// A cube blown up into a sphere, with `divisions` squared quads on each face.
ShapeMesh sphere_mesh(std::uint32_t divisions);

/// A sphere that is cut at its equator, with `divisions` quads along a quarter circle. The band
/// that joins the caps has no area until the vertex shader draws them apart.
ShapeMesh capsule_mesh(std::uint32_t divisions);

/// Joins loose triangles. Those that share a corner are shaded as one curved surface there, unless
/// they turn by more than `crease_radians`. Triangles of no area are left out.
ShapeMesh join_triangles(std::span<const std::array<Vec3, 3>> triangles, float crease_radians);

} // namespace orrery::renderer
