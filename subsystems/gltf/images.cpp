#include "import.hpp"

#include <orrery/image_file.hpp>

#include <stb_image.h>

#include <algorithm>
#include <limits>
#include <memory>
#include <set>

namespace orrery::gltf {
namespace {

/// The largest texture that every OpenGL 4.5 driver takes.
constexpr std::uint32_t max_image_side = 16384;

/// Of all the images of a model: 4 GiB.
constexpr std::size_t max_pixels = std::size_t{1} << 30U;

struct Encoded {
    std::span<const unsigned char> file; ///< Empty if the model does without this image.
    std::string owner;

    [[nodiscard]] int size() const {
        return static_cast<int>(
            std::min<std::size_t>(file.size(), std::numeric_limits<int>::max()));
    }
};

std::size_t claimed_pixels(const Encoded& image) {
    const std::string_view file(reinterpret_cast<const char*>(image.file.data()),
                                image.file.size());
    try {
        return screen_image(file, max_image_side, stbi_zlib_decode_buffer).pixels();
    } catch (const Error& error) {
        throw Error(image.owner + ": " + error.what());
    }
}

orr_image decode(const Encoded& image, const Load& load) {
    int width = 0;
    int height = 0;
    int channels = 0;
    const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
        stbi_load_from_memory(image.file.data(), image.size(), &width, &height, &channels, 4),
        stbi_image_free);
    if (!pixels) {
        throw Error(image.owner + " is corrupt or cut short");
    }
    const std::size_t count = static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
    return {load.keep(std::span(pixels.get(), count * 4)), static_cast<std::uint32_t>(width),
            static_cast<std::uint32_t>(height)};
}

/// The images in other formats, such as WebP, that only an optional extension names.
std::set<int> alternatives_in(const Document& document) {
    std::set<int> images;
    for (const tinygltf::Texture& texture : document.textures) {
        for (const auto& extension : texture.extensions) {
            images.insert(Extension(texture.extensions, extension.first).integer("source", -1));
        }
    }
    for (const tinygltf::Texture& texture : document.textures) {
        images.erase(texture.source);
    }
    return images;
}

Encoded find_image(Import& import, int index) {
    constexpr std::size_t longest_name = 200;
    const tinygltf::Image& image = import.document().images[index];
    const std::string owner = image.uri.empty()
                                  ? label("image", index)
                                  : "the image \"" + image.uri.substr(0, longest_name) + '"';
    if (image.bufferView != -1) {
        return {view_bytes(import.document(), image.bufferView), owner};
    }
    if (image.image.empty()) {
        import.warn(owner + " is missing, or lies outside the asset folders");
    }
    return {image.image, owner};
}

} // namespace

void import_images(Import& import) {
    const std::set<int> alternatives = alternatives_in(import.document());
    std::vector<Encoded> files(import.document().images.size());
    std::size_t pixels = 0;
    for (int index = 0; std::cmp_less(index, files.size()); ++index) {
        if (!alternatives.contains(index)) {
            files[index] = find_image(import, index);
            pixels += files[index].file.empty() ? 0 : claimed_pixels(files[index]);
        }
        if (pixels > max_pixels) {
            throw Error("its images claim more than " + std::to_string(max_pixels) +
                        " pixels in all");
        }
    }

    std::vector<orr_image> images;
    images.reserve(files.size());
    for (const Encoded& image : files) {
        images.push_back(image.file.empty() ? orr_image{} : decode(image, import.load()));
    }
    import.keep(images, import.model().images, import.model().image_count);
}

} // namespace orrery::gltf
