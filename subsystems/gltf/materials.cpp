#include "import.hpp"

#include <stb_image.h>

#include <algorithm>
#include <limits>
#include <memory>

namespace orrery::gltf {
namespace {

/// The largest texture that every OpenGL 4.5 driver takes.
constexpr int max_image_side = 16384;

/// The decoder allocates what the header claims before it finds that the data is not there. No
/// real PNG or JPEG has as many pixels a byte as this.
constexpr std::size_t max_pixels_per_byte = 16384;

orr_image decode(std::span<const unsigned char> file, const Load& load, const std::string& owner) {
    const auto size =
        static_cast<int>(std::min<std::size_t>(file.size(), std::numeric_limits<int>::max()));
    const bool png = size > 2 && file[0] == 0x89 && file[1] == 'P';
    const bool jpeg = size > 2 && file[0] == 0xFF && file[1] == 0xD8;
    int width = 0;
    int height = 0;
    int channels = 0;
    if (!(png || jpeg) ||
        stbi_info_from_memory(file.data(), size, &width, &height, &channels) == 0) {
        throw Error(owner + " is not a PNG or JPEG image of a usable size");
    }
    const std::size_t count = static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
    if (std::max(width, height) > max_image_side || count / max_pixels_per_byte > file.size()) {
        throw Error(owner + " claims " + std::to_string(width) + "x" + std::to_string(height) +
                    " pixels in " + std::to_string(size) + " bytes; a side may have " +
                    std::to_string(max_image_side));
    }

    const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
        stbi_load_from_memory(file.data(), size, &width, &height, &channels, 4), stbi_image_free);
    if (!pixels) {
        throw Error(owner + " is corrupt or cut short");
    }
    return {load.keep(std::span(pixels.get(), count * 4)), static_cast<std::uint32_t>(width),
            static_cast<std::uint32_t>(height)};
}

void import_images(const Document& document, const Load& load, orr_model& model) {
    std::vector<orr_image> images;
    std::string warnings;
    for (const tinygltf::Image& image : document.images) {
        const std::string owner =
            image.uri.empty() ? label("image", images.size()) : "the image \"" + image.uri + '"';
        if (image.bufferView != -1) {
            images.push_back(decode(view_bytes(document, image.bufferView), load, owner));
        } else if (!image.image.empty()) {
            images.push_back(decode(image.image, load, owner));
        } else {
            images.push_back({});
            warnings += (warnings.empty() ? "" : "; ") + owner +
                        " is missing, or lies outside the asset folders";
        }
    }
    model.images = load.keep(images);
    model.image_count = static_cast<std::uint32_t>(images.size());
    model.warnings = {load.keep(warnings), warnings.size()};
}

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

template <class Reference> orr_texture texture_of(const Document& document, const Reference& map) {
    orr_texture result{.image = ORR_MODEL_NONE};
    if (map.index == -1) {
        return result;
    }

    // A texture with no source keeps its image in an extension that the file does not require.
    const tinygltf::Texture& texture = element(document.textures, map.index, "texture");
    if (texture.source != -1) {
        result.image = checked_index(document.images, texture.source, "image");
        result.uv_set = map.texCoord == 1 ? 1 : 0;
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

orr_material convert(const Document& document, const tinygltf::Material& source,
                     const std::string& owner) {
    const tinygltf::PbrMetallicRoughness& surface = source.pbrMetallicRoughness;
    orr_material material{.base_color = {1, 1, 1, 1},
                          .metallic = to_float(surface.metallicFactor, owner),
                          .roughness = to_float(surface.roughnessFactor, owner),
                          .normal_scale = to_float(source.normalTexture.scale, owner),
                          .occlusion_strength = to_float(source.occlusionTexture.strength, owner),
                          .alpha_cutoff = to_float(source.alphaCutoff, owner),
                          .alpha_mode = alpha_mode_of(source.alphaMode),
                          .double_sided = source.doubleSided,
                          .maps = {texture_of(document, surface.baseColorTexture),
                                   texture_of(document, surface.metallicRoughnessTexture),
                                   texture_of(document, source.emissiveTexture),
                                   texture_of(document, source.normalTexture),
                                   texture_of(document, source.occlusionTexture)}};

    const auto copy = [&](const std::vector<double>& from, std::span<float> to) {
        for (std::size_t i = 0; i < std::min(from.size(), to.size()); ++i) {
            to[i] = to_float(from[i], owner);
        }
    };
    copy(surface.baseColorFactor, material.base_color);
    copy(source.emissiveFactor, material.emissive);
    return material;
}

} // namespace

void import_materials(const Document& document, const Load& load, orr_model& model) {
    import_images(document, load, model);

    std::vector<orr_material> materials;
    materials.reserve(document.materials.size() + 1);
    for (const tinygltf::Material& material : document.materials) {
        materials.push_back(convert(document, material, label("material", materials.size())));
    }
    materials.push_back(convert(document, {}, "the default material"));
    model.materials = load.keep(materials);
    model.material_count = static_cast<std::uint32_t>(materials.size());
}

} // namespace orrery::gltf
