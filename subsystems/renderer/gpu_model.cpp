#include "gpu_model.hpp"

#include <orrery/model.hpp>

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <map>

namespace orrery::renderer {
namespace {

/// The block `Targets` of shaders/deform.glsl.
std::vector<glm::vec4> interleave_targets(const orr_primitive& source, std::size_t target_count) {
    std::vector<glm::vec4> shifts;
    shifts.reserve(2 * target_count * source.vertex_count);
    for (std::size_t vertex = 0; vertex < source.vertex_count; ++vertex) {
        for (const orr_morph_target& target : std::span(source.targets, target_count)) {
            for (const float* values : {target.positions, target.normals}) {
                shifts.emplace_back(
                    values != nullptr ? glm::make_vec3(values + 3 * vertex) : glm::vec3(0), 0);
            }
        }
    }
    return shifts;
}

/// For each mesh, where it is shown with a skin, or where it is shown without one.
std::vector<std::vector<Placement>> places_of(const orr_model& model, const Rig& rig,
                                              bool skinned) {
    std::vector<std::vector<Placement>> places(model.mesh_count);
    for (std::size_t i = 0; i < model.placement_count; ++i) {
        const orr_placement& source = model.placements[i];
        if ((skin_of(model, source) != nullptr) != skinned) {
            continue;
        }
        Placement& place = places[source.mesh].emplace_back();
        place.to_model = glm::make_mat4(source.to_model);
        if (model.node_count != 0) {
            place.bone_row = rig.bone_row(i);
            place.first_weight = 4 * rig.weight_row() + model.nodes[source.node].first_weight;
        }
    }
    return places;
}

/// Uploads each stream of vertices once, however many parts use it.
class Uploader {
public:
    Uploader(const Gl& gl, const orr_model& source, GpuModel& result)
        : gl_(&gl), source_(&source), result_(&result) {}

    Part part(const orr_primitive& source, bool skinned, std::uint32_t target_count) {
        constexpr std::array<GLenum, 3> modes{GL_POINTS, GL_LINES, GL_TRIANGLES};
        const Levels detail = source_->node_count != 0 ? simplify(source) : full_detail(source);
        Part part{.vertices = make_vertex_array(*gl_),
                  .indices = make_buffer(*gl_),
                  .levels = detail.levels,
                  .mode = modes.at(source.topology - 1),
                  .lit = source.normals != nullptr || source.topology == ORR_TOPOLOGY_TRIANGLES,
                  .material = &result_->materials.at(source.material),
                  .centre =
                      (glm::make_vec3(source.bounds.min) + glm::make_vec3(source.bounds.max)) /
                      2.0F,
                  .skinned = skinned,
                  .target_count = target_count};
        upload(*gl_, part.indices, std::span(detail.indices), GL_STATIC_DRAW);
        gl_->VertexArrayElementBuffer(part.vertices, part.indices);

        attach(part.vertices, attribute::position, source.positions, 3, source.vertex_count);
        attach(part.vertices, attribute::normal, source.normals, 3, source.vertex_count);
        attach(part.vertices, attribute::color, source.colors, 4, source.vertex_count);
        attach(part.vertices, attribute::uv0, source.uvs[0], 2, source.vertex_count);
        attach(part.vertices, attribute::uv1, source.uvs[1], 2, source.vertex_count);
        attach(part.vertices, attribute::tangent, source.tangents, 4, source.vertex_count);
        describe_instances(part.vertices);
        describe_deforming(part, source);
        return part;
    }

private:
    template <class T>
    void attach(GLuint vertices, GLuint slot, const T* values, GLint width, std::size_t count) {
        if (values == nullptr) {
            return;
        }
        GLuint& name = streams_[{values, count * width}];
        if (name == 0) {
            name = result_->streams.emplace_back(make_buffer(*gl_));
            upload(*gl_, name, std::span(values, count * width), GL_STATIC_DRAW);
        }
        gl_->VertexArrayVertexBuffer(vertices, slot, name, 0, width * GLsizei{sizeof(T)});
        if constexpr (std::is_same_v<T, float>) {
            gl_->VertexArrayAttribFormat(vertices, slot, width, GL_FLOAT, GL_FALSE, 0);
        } else {
            gl_->VertexArrayAttribIFormat(vertices, slot, width, GL_UNSIGNED_SHORT, 0);
        }
        gl_->EnableVertexArrayAttrib(vertices, slot);
    }

    void describe_instances(GLuint vertices) const {
        constexpr GLuint column_size = sizeof(glm::vec4);
        for (GLuint column = 0; column < offsetof(Instance, pose) / column_size; ++column) {
            const GLuint slot = attribute::instance + column;
            gl_->VertexArrayAttribFormat(vertices, slot, 4, GL_FLOAT, GL_FALSE,
                                         column * column_size);
            gl_->VertexArrayAttribBinding(vertices, slot, attribute::instance);
            gl_->EnableVertexArrayAttrib(vertices, slot);
        }
        gl_->VertexArrayBindingDivisor(vertices, attribute::instance, 1);
        gl_->VertexArrayAttribIFormat(vertices, attribute::finish, 1, GL_UNSIGNED_INT,
                                      offsetof(Instance, finish));
        gl_->VertexArrayAttribBinding(vertices, attribute::finish, attribute::instance);
    }

    void describe_deforming(Part& part, const orr_primitive& source) {
        if (part.skinned) {
            attach(part.vertices, attribute::joints, source.joints, 4, source.vertex_count);
            attach(part.vertices, attribute::weights, source.weights, 4, source.vertex_count);
        }
        if (part.target_count != 0) {
            const std::vector<glm::vec4> shifts = interleave_targets(source, part.target_count);
            part.targets = make_buffer(*gl_);
            upload(*gl_, part.targets, std::span(shifts), GL_STATIC_DRAW);
        }
        if (part.deforms()) {
            gl_->VertexArrayAttribIFormat(part.vertices, attribute::pose, 2, GL_UNSIGNED_INT,
                                          offsetof(Instance, pose));
            gl_->VertexArrayBindingDivisor(part.vertices, attribute::pose, 1);
            gl_->EnableVertexArrayAttrib(part.vertices, attribute::pose);
        }
    }

    const Gl* gl_;
    const orr_model* source_;
    GpuModel* result_;
    std::map<std::pair<const void*, std::size_t>, GLuint> streams_;
};

} // namespace

GpuModel upload_model(const Gl& gl, const orr_model& model) {
    GpuModel result;
    result.bounds =
        Extent{glm::make_vec3(model.bounds.min), glm::make_vec3(model.bounds.max)}.box();

    Uploader uploader(gl, model, result);
    result.materials = upload_materials(gl, model, result.textures);
    result.lights = lights_of(model);

    if (model.node_count != 0) {
        result.rig = Rig(model);
    }
    for (const bool skinned : {false, true}) {
        const auto places = places_of(model, result.rig, skinned);
        for (std::uint32_t mesh = 0; mesh < model.mesh_count; ++mesh) {
            for (const orr_primitive& primitive : primitives(model, mesh)) {
                if (!places[mesh].empty() && primitive.index_count != 0) {
                    result.parts.push_back(
                        uploader.part(primitive, skinned, model.meshes[mesh].target_count));
                    result.parts.back().placements = places[mesh];
                }
            }
        }
    }
    return result;
}

GpuModel upload_primitive(const Gl& gl, const orr_primitive& primitive,
                          const orr_material& material) {
    const orr_mesh mesh{0, 1};
    const orr_placement placement{.to_model = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    return upload_model(gl, {.placement_count = 1,
                             .mesh_count = 1,
                             .primitive_count = 1,
                             .material_count = 1,
                             .placements = &placement,
                             .meshes = &mesh,
                             .primitives = &primitive,
                             .materials = &material,
                             .bounds = primitive.bounds});
}

orr_material plastic(float roughness) {
    orr_material material{.base_color = {1, 1, 1, 1}, .roughness = roughness};
    for (orr_texture& map : material.maps) {
        map.image = ORR_MODEL_NONE;
    }
    return material;
}

} // namespace orrery::renderer
