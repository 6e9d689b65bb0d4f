// A model in the driver's memory.
#pragma once

#include "gl_objects.hpp"
#include "scene.hpp"

#include <orrery/abi/model.h>

#include <array>
#include <memory>
#include <vector>

namespace orrery::renderer {

/// The inputs of shaders/mesh.vert. Each stream of vertices has the binding of the same number.
namespace attribute {
enum : GLuint { position, normal, color, uv0, uv1, instance };
}

/// One drawing of a primitive, relative to the eye.
struct Instance {
    glm::mat3x4 rows;
    glm::vec4 color;
};

struct GpuMaterial {
    /// The maps that are drawn: the first ones of an `orr_material`.
    static constexpr std::size_t map_count = ORR_MAP_EMISSIVE + 1;

    Buffer factors;
    std::array<GLuint, map_count> textures{};
    std::array<Sampler, map_count> samplers;
    bool mapped = false; ///< Whether it has a map or cuts holes, and so needs the slower shader.
    bool masked = false;
    bool double_sided = false;

    /// Fills the bindings of shaders/material.glsl.
    void bind(const Gl& gl) const;
};

/// How shaders/mesh.vert fits a mesh to an instance's scale.
enum class Fit : GLint { stretch, bevelled_box, capsule };

/// A primitive, with every place where its model shows it.
struct Part {
    VertexArray vertices;
    Buffer indices;
    GLsizei index_count = 0;
    GLenum mode = GL_TRIANGLES;
    bool lit = true; ///< Points and lines with no normals are not.
    Fit fit = Fit::stretch;
    const GpuMaterial* material = nullptr;
    std::vector<glm::mat4> placements;
};

struct GpuModel {
    std::vector<Part> parts;
    Box bounds;

    /// Stands in for this model where the bounds' diagonal is below `coarser_below_pixels`.
    std::unique_ptr<GpuModel> coarser;
    float coarser_below_pixels = 0;

    std::vector<GpuMaterial> materials;
    std::vector<Texture> textures;
    std::vector<Buffer> streams;
};

/// The result needs nothing of `model`. A missing image becomes a magenta chequer.
GpuModel upload_model(const Gl& gl, const orr_model& model);

} // namespace orrery::renderer
