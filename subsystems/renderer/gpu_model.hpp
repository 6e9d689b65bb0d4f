// A model in the driver's memory.
#pragma once

#include "gl_objects.hpp"
#include "gpu_material.hpp"
#include "model_lights.hpp"
#include "rig.hpp"
#include "scene.hpp"
#include "simplify.hpp"

#include <orrery/abi/model.h>

#include <array>
#include <memory>
#include <vector>

namespace orrery::renderer {

/// The inputs of shaders/mesh.vert. Each stream of vertices has the binding of the same number.
namespace attribute {
enum : GLuint {
    position = 0,
    normal = 1,
    color = 2,
    uv0 = 3,
    uv1 = 4,
    instance = 5,
    tangent = 9,
    joints = 10,
    weights = 11,
    pose = 12,
    finish = 13
};
}

/// One drawing of a primitive, relative to the eye. It starts as an `orr_instance` does.
struct Instance {
    glm::mat3x4 rows;
    glm::vec4 color;
    glm::uvec2 pose; ///< As `instance_pose` in shaders/deform.glsl.
    Entity entity;
    std::uint32_t finish;
};

/// How shaders/mesh.vert fits a mesh to an instance's scale.
enum class Fit : GLint { stretch, bevelled_box, capsule };

struct Placement {
    glm::mat4 to_model;         ///< At rest.
    std::uint32_t bone_row;     ///< In a palette of the model's rig,
    std::uint32_t first_weight; ///< and in the same, counted in floats.
};

/// A primitive, with every place where its model shows it.
struct Part {
    VertexArray vertices;
    Buffer indices;
    std::vector<Level> levels;
    GLenum mode = GL_TRIANGLES;
    bool lit = true; ///< Points and lines with no normals are not.
    Fit fit = Fit::stretch;
    const GpuMaterial* material = nullptr;
    glm::vec3 centre{0}; ///< By which it is sorted if it is blended.
    std::vector<Placement> placements;

    bool skinned = false;
    std::uint32_t target_count = 0;
    Buffer targets;

    [[nodiscard]] bool deforms() const { return skinned || target_count != 0; }
};

struct GpuModel {
    std::vector<Part> parts;
    Box bounds; ///< At rest.
    Rig rig;    ///< Empty if the model has no nodes.
    ModelLights lights;

    /// Stands in for this model where the bounds' diagonal is below `coarser_below_pixels`.
    std::unique_ptr<GpuModel> coarser;
    float coarser_below_pixels = 0;

    std::vector<GpuMaterial> materials;
    std::vector<Texture> textures;
    std::vector<Buffer> streams;
};

/// The result needs nothing of `model`. A missing image becomes a magenta chequer. A model that has
/// nodes gets a rig and levels of detail.
GpuModel upload_model(const Gl& gl, const orr_model& model);

/// A model of one part.
GpuModel upload_primitive(const Gl& gl, const orr_primitive& primitive,
                          const orr_material& material);

/// White, with no maps.
orr_material plastic(float roughness);

} // namespace orrery::renderer
