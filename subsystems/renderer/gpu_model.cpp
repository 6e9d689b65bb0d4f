#include "gpu_model.hpp"

#include <orrery/model.hpp>

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <bit>
#include <map>

namespace orrery::renderer {
namespace {

/// The block `Material` of shaders/material.glsl.
struct MaterialBlock {
    static constexpr GLuint binding = 2;

    glm::vec4 base_color;
    glm::vec3 emissive;
    float alpha_cutoff;
    glm::uvec3 uv_sets;
    float metallic;
    float roughness;
    std::array<float, 3> padding;
};

constexpr std::array<std::uint8_t, 4> white{255, 255, 255, 255};
constexpr std::array<std::uint8_t, 16> chequer{255, 0, 255, 255, 40,  0, 40,  255,
                                               40,  0, 40,  255, 255, 0, 255, 255};

Texture upload_image(const Gl& gl, const orr_image& image, bool srgb) {
    const auto width = static_cast<GLsizei>(image.width);
    const auto height = static_cast<GLsizei>(image.height);
    const auto levels = static_cast<GLsizei>(std::bit_width(std::max(image.width, image.height)));

    Texture texture = make_texture(gl, GL_TEXTURE_2D);
    gl.TextureStorage2D(texture, levels, srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, width, height);
    gl.TextureSubImage2D(texture, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels);
    gl.GenerateTextureMipmap(texture);
    return texture;
}

Sampler sampler_for(const Gl& gl, const orr_texture& map) {
    constexpr std::array<GLint, 3> wraps{GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE};
    constexpr std::array<std::array<GLint, 2>, 3> filters{
        {{GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_LINEAR},
         {GL_LINEAR_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_NEAREST},
         {GL_LINEAR, GL_NEAREST}}};

    Sampler sampler = make_sampler(gl);
    gl.SamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wraps.at(map.wrap_u));
    gl.SamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wraps.at(map.wrap_v));
    gl.SamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER,
                         filters[ORR_FILTER_NONE].at(map.magnify_filter));
    gl.SamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER,
                         filters.at(map.mipmap_filter).at(map.minify_filter));
    return sampler;
}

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

/// Uploads each image and each stream of vertices once, however many parts use it.
class Uploader {
public:
    Uploader(const Gl& gl, const orr_model& source, GpuModel& result)
        : gl_(&gl), source_(&source), result_(&result) {}

    GpuMaterial material(const orr_material& source) {
        // Nothing is blended: a see-through material keeps the parts that are more than half there.
        const float cutoff = source.alpha_mode == ORR_ALPHA_MASK ? source.alpha_cutoff : 0.5F;
        const bool masked = source.alpha_mode != ORR_ALPHA_OPAQUE;
        const MaterialBlock block{
            .base_color = glm::make_vec4(source.base_color),
            .emissive = glm::make_vec3(source.emissive),
            .alpha_cutoff = masked ? cutoff : -1,
            .uv_sets = {source.maps[0].uv_set, source.maps[1].uv_set, source.maps[2].uv_set},
            .metallic = source.metallic,
            .roughness = source.roughness};

        GpuMaterial material{.factors = make_buffer(*gl_),
                             .mapped = masked,
                             .masked = masked,
                             .double_sided = source.double_sided};
        upload(*gl_, material.factors, std::span(&block, 1), GL_STATIC_DRAW);
        for (std::size_t map = 0; map < GpuMaterial::map_count; ++map) {
            material.textures[map] = texture(source.maps[map].image, map);
            material.samplers[map] = sampler_for(*gl_, source.maps[map]);
            material.mapped |= source.maps[map].image != ORR_MODEL_NONE;
        }
        return material;
    }

    Part part(const orr_primitive& source, bool skinned, std::uint32_t target_count) {
        constexpr std::array<GLenum, 3> modes{GL_POINTS, GL_LINES, GL_TRIANGLES};
        const Levels detail = source_->node_count != 0 ? simplify(source) : full_detail(source);
        Part part{.vertices = make_vertex_array(*gl_),
                  .indices = make_buffer(*gl_),
                  .levels = detail.levels,
                  .mode = modes.at(source.topology - 1),
                  .lit = source.normals != nullptr || source.topology == ORR_TOPOLOGY_TRIANGLES,
                  .material = &result_->materials.at(source.material),
                  .skinned = skinned,
                  .target_count = target_count};
        upload(*gl_, part.indices, std::span(detail.indices), GL_STATIC_DRAW);
        gl_->VertexArrayElementBuffer(part.vertices, part.indices);

        attach(part.vertices, attribute::position, source.positions, 3, source.vertex_count);
        attach(part.vertices, attribute::normal, source.normals, 3, source.vertex_count);
        attach(part.vertices, attribute::color, source.colors, 4, source.vertex_count);
        attach(part.vertices, attribute::uv0, source.uvs[0], 2, source.vertex_count);
        attach(part.vertices, attribute::uv1, source.uvs[1], 2, source.vertex_count);
        describe_instances(part.vertices);
        describe_deforming(part, source);
        return part;
    }

private:
    GLuint texture(std::uint32_t index, std::size_t map) {
        orr_image image = index == ORR_MODEL_NONE ? orr_image{} : source_->images[index];
        if (image.pixels == nullptr) {
            const bool missed = index != ORR_MODEL_NONE && map == ORR_MAP_BASE_COLOR;
            image = missed ? orr_image{chequer.data(), 2, 2} : orr_image{white.data(), 1, 1};
        }

        const bool srgb = map != ORR_MAP_METALLIC_ROUGHNESS;
        GLuint& name = textures_[{image.pixels, srgb}];
        if (name == 0) {
            name = result_->textures.emplace_back(upload_image(*gl_, image, srgb));
        }
        return name;
    }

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
    std::map<std::pair<const std::uint8_t*, bool>, GLuint> textures_;
    std::map<std::pair<const void*, std::size_t>, GLuint> streams_;
};

} // namespace

void GpuMaterial::bind(const Gl& gl) const {
    gl.BindBufferBase(GL_UNIFORM_BUFFER, MaterialBlock::binding, factors);
    for (GLuint map = 0; mapped && map < map_count; ++map) {
        gl.BindTextureUnit(map, textures[map]);
        gl.BindSampler(map, samplers[map]);
    }
}

GpuModel upload_model(const Gl& gl, const orr_model& model) {
    GpuModel result;
    result.bounds =
        Extent{glm::make_vec3(model.bounds.min), glm::make_vec3(model.bounds.max)}.box();

    Uploader uploader(gl, model, result);
    for (const orr_material& material : std::span(model.materials, model.material_count)) {
        result.materials.push_back(uploader.material(material));
    }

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
