#include "image_cache.hpp"

#include <orrery/image.hpp>

#include <bit>
#include <string>
#include <vector>

namespace orrery::renderer {
namespace {

constexpr std::uint64_t frames_image_kept = 3600;
constexpr std::string_view consequence = " (a magenta chequer is drawn in its place)";

/// Colours are multiplied by their opacity, so that those of clear pixels never seep in.
Texture upload_image(const Gl& gl, const orr_rgba_image& image) {
    check_image_size(image.width, image.height);
    std::vector pixels(image.pixels, image.pixels + std::size_t{image.width} * image.height);
    for (orr_pixel& pixel : pixels) {
        for (std::uint8_t* channel : {&pixel.r, &pixel.g, &pixel.b}) {
            *channel = static_cast<std::uint8_t>((*channel * pixel.a + 127) / 255);
        }
    }

    const auto width = static_cast<GLsizei>(image.width);
    const auto height = static_cast<GLsizei>(image.height);
    const auto levels = static_cast<GLsizei>(std::bit_width(std::max(image.width, image.height)));
    Texture texture = make_texture(gl, GL_TEXTURE_2D);
    gl.TextureStorage2D(texture, levels, GL_RGBA8, width, height);
    gl.TextureSubImage2D(texture, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    gl.GenerateTextureMipmap(texture);
    gl.TextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return texture;
}

/// The cell's corner and size; nothing if it does not lie inside the image.
std::optional<glm::vec4> locate(const ImageRegion& region, std::uint64_t index, orr_size image) {
    const auto [x, y, given_width, given_height] = region;
    if (x >= image.width || y >= image.height) {
        return std::nullopt;
    }
    const std::uint32_t width = given_width != 0 ? given_width : image.width - x;
    const std::uint32_t height = given_height != 0 ? given_height : image.height - y;
    const std::uint64_t columns = (image.width - x) / width;
    const std::uint64_t rows = (image.height - y) / height;
    if (index >= columns * rows) {
        return std::nullopt;
    }
    const std::uint64_t row = index / columns;
    return glm::vec4(x + index % columns * width, y + row * height, width, height);
}

std::string describe_miss(const ImageRegion& region, std::uint64_t index, orr_size image) {
    std::string numbers;
    for (const std::uint32_t number : region) {
        numbers += (numbers.empty() ? "" : ", ") + std::to_string(number);
    }
    return "cell " + std::to_string(index) + " of the region [" + numbers + "] lies outside its " +
           std::to_string(image.width) + "x" + std::to_string(image.height) + " pixels";
}

} // namespace

Cell ImageCache::find(ResourceName image, const ImageRegion& region, bool smooth,
                      std::uint64_t index) {
    const glm::vec2 given_size(region[2], region[3]);
    if (!image) {
        return {.size = given_size};
    }

    Entry& entry = entry_for(image);
    if (const std::optional<glm::vec4> place = locate(region, index, entry.size)) {
        return {.fill = smooth ? Cell::Fill::smooth : Cell::Fill::crisp,
                .texture = entry.texture,
                .image = image.name.blob,
                .corner = {place->x, place->y},
                .size = {place->z, place->w}};
    }
    if (entry.texture != 0 && !std::exchange(entry.warned_of_region, true)) {
        host_.warn(std::string(world_.text(image.name)) + ": " +
                   describe_miss(region, index, entry.size) + std::string(consequence));
    }
    return {.fill = Cell::Fill::placeholder, .size = given_size};
}

void ImageCache::begin_frame() {
    ++frame_;
    std::erase_if(images_, [this](const auto& image) {
        return image.second.texture != 0 && frame_ - image.second.last_frame > frames_image_kept;
    });
}

ImageCache::Entry& ImageCache::entry_for(ResourceName image) {
    const auto [found, is_new] = images_.try_emplace(image.name.blob);
    Entry& entry = found->second;
    entry.last_frame = frame_;
    if (is_new) {
        try {
            const auto loaded = Resources(host_.get<orr_resources>())
                                    .acquire<orr_rgba_image>(world_.text(image.name));
            entry.texture = upload_image(*gl_, *loaded);
            entry.size = {loaded->width, loaded->height};
        } catch (const Error& error) {
            host_.warn(error.what() + std::string(consequence));
        }
    }
    return entry;
}

} // namespace orrery::renderer
