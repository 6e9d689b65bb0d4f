#include "kept_mesh.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <cmath>
#include <string>

namespace orrery::renderer {
namespace {

GpuModel empty_model(const Gl& gl, const orr_mesh_finish& finish) {
    orr_material material = plastic(finish.roughness);
    material.metallic = finish.metallic;
    material.double_sided = finish.double_sided;
    material.unlit = finish.unlit;
    std::ranges::copy(finish.emissive, std::begin(material.emissive));

    // A primitive with no indices would get no part.
    const std::uint32_t index = 0;
    return upload_primitive(
        gl, {.indices = &index, .index_count = 1, .topology = ORR_TOPOLOGY_POINTS}, material);
}

void check_indices(const orr_mesh_data& data) {
    if (data.topology < ORR_TOPOLOGY_POINTS || data.topology > ORR_TOPOLOGY_TRIANGLES) {
        throw Error("a mesh's topology must be points, lines or triangles");
    }
    if ((data.positions == nullptr && data.vertex_count != 0) ||
        (data.indices == nullptr && data.index_count != 0)) {
        throw Error("a mesh needs its positions and its indices");
    }
    if (data.index_count % data.topology != 0) {
        throw Error("a mesh's " + std::to_string(data.index_count) +
                    " indices are no multiple of " + std::to_string(data.topology));
    }
    for (const std::uint32_t index : std::span(data.indices, data.index_count)) {
        if (index >= data.vertex_count) {
            throw Error("a mesh of " + std::to_string(data.vertex_count) +
                        " vertices has the index " + std::to_string(index));
        }
    }
}

Box bounds_of(const orr_mesh_data& data) {
    Extent extent;
    for (std::size_t vertex = 0; vertex < data.vertex_count; ++vertex) {
        const glm::dvec3 position = glm::make_vec3(data.positions + 3 * vertex);
        if (!std::isfinite(position.x + position.y + position.z)) {
            throw Error("vertex " + std::to_string(vertex) + " of a mesh is not finite");
        }
        extent.add(position);
    }
    return extent.empty() ? Box{} : extent.box();
}

} // namespace

KeptMesh::KeptMesh(const Gl& gl, const orr_mesh_finish& finish)
    : gl_(&gl), model_(empty_model(gl, finish)),
      streams_{make_buffer(gl), make_buffer(gl), make_buffer(gl)} {}

std::size_t KeptMesh::write(const orr_mesh_data& data) {
    check_indices(data);
    model_.bounds = bounds_of(data);
    empty_ = data.index_count == 0;

    constexpr std::array<GLenum, 3> modes{GL_POINTS, GL_LINES, GL_TRIANGLES};
    Part& part = model_.parts.front();
    part.mode = modes.at(data.topology - 1);
    part.lit = data.normals != nullptr || part.mode == GL_TRIANGLES;
    part.levels = {{0, data.index_count, 0}};

    const std::span indices(data.indices, data.index_count);
    upload(*gl_, part.indices, indices, GL_DYNAMIC_DRAW);
    return indices.size_bytes() + fill(attribute::position, data.positions, 3, data.vertex_count) +
           fill(attribute::normal, data.normals, 3, data.vertex_count) +
           fill(attribute::color, data.colors, 4, data.vertex_count);
}

std::size_t KeptMesh::fill(GLuint slot, const float* values, GLint width, std::size_t count) {
    const GLuint vertices = model_.parts.front().vertices;
    if (values == nullptr) {
        gl_->DisableVertexArrayAttrib(vertices, slot);
        return 0;
    }
    const std::span stream(values, count * width);
    upload(*gl_, streams_.at(slot), stream, GL_DYNAMIC_DRAW);
    gl_->VertexArrayVertexBuffer(vertices, slot, streams_.at(slot), 0,
                                 width * GLsizei{sizeof(float)});
    gl_->VertexArrayAttribFormat(vertices, slot, width, GL_FLOAT, GL_FALSE, 0);
    gl_->EnableVertexArrayAttrib(vertices, slot);
    return stream.size_bytes();
}

} // namespace orrery::renderer
