// The geometry of the built-in shapes, which reach from -1 to 1 on each axis.
#pragma once

#include <orrery/abi/model.h>
#include <orrery/math.hpp>

#include <cstdint>
#include <vector>

namespace orrery::renderer {

struct ShapeMesh {
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    std::vector<std::uint32_t> indices;

    /// It points into this mesh, and names material 0.
    [[nodiscard]] orr_primitive primitive() const;
};

ShapeMesh box_mesh();

/// A box with triangles along its edges and at its corners. They have no area until the vertex
/// shader draws the faces back, by the same distance however the box is stretched.
ShapeMesh bevelled_box_mesh();

/// A cube blown up into a sphere, with `divisions` squared quads on each face.
ShapeMesh sphere_mesh(std::uint32_t divisions);

} // namespace orrery::renderer
