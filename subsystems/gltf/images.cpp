#include "import.hpp"

#include <stb_image.h>

#include <algorithm>
#include <limits>
#include <memory>
#include <set>

namespace orrery::gltf {
namespace {

/// The largest texture that every OpenGL 4.5 driver takes.
constexpr int max_image_side = 16384;

/// The decoder allocates what the header claims before it finds that the data is not there. No
/// real PNG or JPEG has as many pixels a byte as this.
constexpr std::size_t max_pixels_per_byte = 16384;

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
    const auto& [file, owner] = image;
    const bool png = file.size() > 2 && file[0] == 0x89 && file[1] == 'P';
    const bool jpeg = file.size() > 2 && file[0] == 0xFF && file[1] == 0xD8;
    int width = 0;
    int height = 0;
    int channels = 0;
    if (!(png || jpeg) ||
        stbi_info_from_memory(file.data(), image.size(), &width, &height, &channels) == 0) {
        throw Error(owner + " is not a PNG or JPEG image of a usable size");
    }
    const std::size_t count = static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
    if (std::max(width, height) > max_image_side || count / max_pixels_per_byte > file.size()) {
        throw Error(owner + " claims " + std::to_string(width) + "x" + std::to_string(height) +
                    " pixels in " + std::to_string(file.size()) + " bytes; a side may have " +
                    std::to_string(max_image_side));
    }
    return count;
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
    }
    if (pixels > max_pixels) {
        throw Error("its images claim " + std::to_string(pixels) +
                    " pixels in all; they may have " + std::to_string(max_pixels));
    }

    std::vector<orr_image> images;
    images.reserve(files.size());
    for (const Encoded& image : files) {
        images.push_back(image.file.empty() ? orr_image{} : decode(image, import.load()));
    }
    import.keep(images, import.model().images, import.model().image_count);
}

} // namespace orrery::gltf
