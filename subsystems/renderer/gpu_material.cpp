#include "gpu_material.hpp"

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
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    std::array<glm::mat2x4, ORR_MAP_COUNT> uv_rows;
};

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

glm::mat2x4 uv_rows_of(const orr_texture& map) {
    const glm::mat3x2 transform =
        map.transformed ? glm::make_mat3x2(map.transform) : glm::mat3x2(1);
    glm::mat2x4 rows(glm::transpose(transform));
    rows[0].w = static_cast<float>(map.uv_set);
    return rows;
}

MaterialBlock block_of(const orr_material& source) {
    MaterialBlock block{.base_color = glm::make_vec4(source.base_color),
                        .emissive = source.unlit ? glm::vec3(0) : glm::make_vec3(source.emissive),
                        .alpha_cutoff = source.alpha_cutoff,
                        .metallic = source.metallic,
                        .roughness = source.roughness,
                        .normal_scale = source.normal_scale,
                        .occlusion_strength = source.occlusion_strength};
    std::ranges::transform(source.maps, block.uv_rows.begin(), uv_rows_of);
    return block;
}

class MaterialUploader {
public:
    MaterialUploader(const Gl& gl, const orr_model& model, std::vector<Texture>& textures)
        : gl_(&gl), model_(&model), textures_(&textures) {}

    GpuMaterial material(const orr_material& source) {
        constexpr std::array<Features, 3> by_alpha_mode{0, feature::masked,
                                                        feature::see_through | feature::blended};
        GpuMaterial material{.factors = make_buffer(*gl_),
                             .features = by_alpha_mode.at(source.alpha_mode) |
                                         (source.unlit ? feature::unlit : Features{}),
                             .double_sided = source.double_sided};
        const MaterialBlock block = block_of(source);
        upload(*gl_, material.factors, std::span(&block, 1), GL_STATIC_DRAW);

        for (std::size_t map = 0; map < ORR_MAP_COUNT; ++map) {
            material.textures[map] = texture(source.maps[map].image, map);
            if (material.textures[map] != 0) {
                material.samplers[map] = sampler_for(*gl_, source.maps[map]);
                material.features |= feature::base_color_map << map;
            }
        }
        return material;
    }

private:
    GLuint texture(std::uint32_t index, std::size_t map) {
        if (index == ORR_MODEL_NONE) {
            return 0;
        }
        orr_image image = model_->images[index];
        if (image.pixels == nullptr) {
            if (map != ORR_MAP_BASE_COLOR) {
                return 0;
            }
            image = {chequer.data(), 2, 2};
        }

        const bool srgb = map == ORR_MAP_BASE_COLOR || map == ORR_MAP_EMISSIVE;
        GLuint& name = names_[{image.pixels, srgb}];
        if (name == 0) {
            name = textures_->emplace_back(upload_image(*gl_, image, srgb));
        }
        return name;
    }

    const Gl* gl_;
    const orr_model* model_;
    std::vector<Texture>* textures_;
    std::map<std::pair<const std::uint8_t*, bool>, GLuint> names_;
};

} // namespace

void GpuMaterial::bind(const Gl& gl) const {
    gl.BindBufferBase(GL_UNIFORM_BUFFER, MaterialBlock::binding, factors);
    for (GLuint map = 0; map < ORR_MAP_COUNT; ++map) {
        if (textures[map] != 0) {
            gl.BindTextureUnit(map, textures[map]);
            gl.BindSampler(map, samplers[map]);
        }
    }
}

std::vector<GpuMaterial> upload_materials(const Gl& gl, const orr_model& model,
                                          std::vector<Texture>& textures) {
    MaterialUploader uploader(gl, model, textures);
    std::vector<GpuMaterial> materials;
    for (const orr_material& material : std::span(model.materials, model.material_count)) {
        materials.push_back(uploader.material(material));
    }
    return materials;
}

} // namespace orrery::renderer
