#include "import.hpp"

#include <orrery/math.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace orrery::gltf {
namespace {

std::uint8_t wrap_of(int wrap) {
    switch (wrap) {
    case TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE:
        return ORR_WRAP_CLAMP;
    case TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT:
        return ORR_WRAP_MIRROR;
    default:
        return ORR_WRAP_REPEAT;
    }
}

std::uint8_t texel_filter_of(int filter) {
    const bool nearest = filter == TINYGLTF_TEXTURE_FILTER_NEAREST ||
                         filter == TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST ||
                         filter == TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_LINEAR;
    return nearest ? ORR_FILTER_NEAREST : ORR_FILTER_LINEAR;
}

std::uint8_t mipmap_filter_of(int filter) {
    switch (filter) {
    case TINYGLTF_TEXTURE_FILTER_NEAREST:
    case TINYGLTF_TEXTURE_FILTER_LINEAR:
        return ORR_FILTER_NONE;
    case TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST:
    case TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_NEAREST:
        return ORR_FILTER_NEAREST;
    default:
        return ORR_FILTER_LINEAR;
    }
}

/// Scales, then turns, then moves.
void set_transform(const Extension& source, const std::string& owner, orr_texture& texture) {
    std::array<float, 2> offset{0, 0};
    std::array<float, 2> scale{1, 1};
    copy_numbers(source.numbers("offset"), offset, "a texture's offset in " + owner);
    copy_numbers(source.numbers("scale"), scale, "a texture's scale in " + owner);
    const float angle = to_float(source.number("rotation", 0), owner);
    const float sine = orrery::sin(angle);
    const float cosine = orrery::cos(angle);

    std::ranges::copy(std::array{cosine * scale[0], -sine * scale[0], sine * scale[1],
                                 cosine * scale[1], offset[0], offset[1]},
                      texture.transform);
    texture.transformed = static_cast<bool>(source);
}

template <class Reference>
orr_texture texture_of(Import& import, const Reference& map, const std::string& owner) {
    const Document& document = import.document();
    const Extension transform(map.extensions, "KHR_texture_transform");
    orr_texture result{.image = ORR_MODEL_NONE};
    set_transform(transform, owner, result);
    if (map.index == -1) {
        return result;
    }

    const int uv_set = transform.integer("texCoord", map.texCoord);
    result.uv_set = uv_set == 1 ? 1 : 0;
    if (uv_set > 1) {
        import.warn(owner + " uses TEXCOORD_" + std::to_string(uv_set) + ", and gets TEXCOORD_0");
    }

    // A texture with no source keeps its image in an extension that the file does not require.
    const tinygltf::Texture& texture = element(document.textures, map.index, "texture");
    if (texture.source != -1) {
        result.image = checked_index(document.images, texture.source, "image");
    }
    if (texture.sampler != -1) {
        const tinygltf::Sampler& sampler = element(document.samplers, texture.sampler, "sampler");
        result.wrap_u = wrap_of(sampler.wrapS);
        result.wrap_v = wrap_of(sampler.wrapT);
        result.magnify_filter = texel_filter_of(sampler.magFilter);
        result.minify_filter = texel_filter_of(sampler.minFilter);
        result.mipmap_filter = mipmap_filter_of(sampler.minFilter);
    }
    return result;
}

std::uint32_t alpha_mode_of(const std::string& mode) {
    if (mode == "MASK") {
        return ORR_ALPHA_MASK;
    }
    return mode == "BLEND" ? ORR_ALPHA_BLEND : ORR_ALPHA_OPAQUE;
}

orr_material convert(Import& import, const tinygltf::Material& source, const std::string& owner) {
    const tinygltf::PbrMetallicRoughness& surface = source.pbrMetallicRoughness;
    orr_material material{.base_color = {1, 1, 1, 1},
                          .metallic = to_float(surface.metallicFactor, owner),
                          .roughness = to_float(surface.roughnessFactor, owner),
                          .normal_scale = to_float(source.normalTexture.scale, owner),
                          .occlusion_strength = to_float(source.occlusionTexture.strength, owner),
                          .alpha_cutoff = to_float(source.alphaCutoff, owner),
                          .alpha_mode = alpha_mode_of(source.alphaMode),
                          .double_sided = source.doubleSided,
                          .unlit = source.extensions.contains("KHR_materials_unlit"),
                          .maps = {texture_of(import, surface.baseColorTexture, owner),
                                   texture_of(import, surface.metallicRoughnessTexture, owner),
                                   texture_of(import, source.emissiveTexture, owner),
                                   texture_of(import, source.normalTexture, owner),
                                   texture_of(import, source.occlusionTexture, owner)}};

    copy_numbers(surface.baseColorFactor, material.base_color, "the base color of " + owner);
    copy_numbers(source.emissiveFactor, material.emissive, "the emissive factor of " + owner);
    const double strength = Extension(source.extensions, "KHR_materials_emissive_strength")
                                .number("emissiveStrength", 1);
    for (float& channel : material.emissive) {
        channel = to_float(channel * strength, owner);
    }
    return material;
}

} // namespace

void import_materials(Import& import) {
    std::vector<orr_material> materials;
    materials.reserve(import.document().materials.size() + 1);
    for (const tinygltf::Material& material : import.document().materials) {
        materials.push_back(convert(import, material, label("material", materials.size())));
    }
    materials.push_back(convert(import, {}, "the default material"));
    import.keep(materials, import.model().materials, import.model().material_count);
}

} // namespace orrery::gltf
