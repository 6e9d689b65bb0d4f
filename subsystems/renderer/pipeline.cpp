#include "pipeline.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace orrery::renderer {
namespace {

/// As in shaders/tone_map.frag.
constexpr GLsizei samples = 4;

/// The samples of a larger picture would take over 800 MB, so it has one for each pixel.
constexpr std::uint64_t most_multisampled_pixels = std::uint64_t{4096} * 4096;

/// The block `Frame` of shaders/frame.glsl.
struct FrameBlock {
    static constexpr GLuint binding = 0;

    glm::mat4 view_axes;
    glm::vec3 sun_direction;
    float time;
    glm::vec3 sun_color;
    float exposure;
    glm::vec3 eye;
    std::uint32_t multisampled;
    Lens lens;
    glm::vec2 size;
    glm::vec2 offset;
    glm::vec2 padding{0};
};

FrameBlock block_of(const Frame& frame) {
    const Lighting& lighting = frame.scene.lighting;
    const Lamp sun = lighting.sun.value_or(Lamp{});
    return {.view_axes = glm::mat4_cast(frame.view.rotation),
            .sun_direction = sun.backwards,
            .time = static_cast<float>(lighting.seconds),
            .sun_color = sun.color,
            .exposure = lighting.sky.exposure,
            .eye = frame.view.eye,
            .multisampled = frame.target.multisampled ? 1U : 0U,
            .lens = frame.lens,
            .size = {frame.target.size.width, frame.target.size.height},
            .offset = {frame.offset.x, frame.offset.y}};
}

LightTarget make_target(const Gl& gl, orr_size size, bool multisampled) {
    const auto width = static_cast<GLsizei>(size.width);
    const auto height = static_cast<GLsizei>(size.height);
    const auto make = [&](GLenum format) {
        Texture texture =
            make_texture(gl, multisampled ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D);
        if (multisampled) {
            gl.TextureStorage2DMultisample(texture, samples, format, width, height, GL_TRUE);
        } else {
            gl.TextureStorage2D(texture, 1, format, width, height);
        }
        return texture;
    };
    LightTarget target{size, multisampled, make(GL_RGBA16F), make(GL_DEPTH_COMPONENT32F)};
    target.framebuffer = make_framebuffer(gl, target.color, target.depth);
    return target;
}

void bind_target(const Gl& gl, const LightTarget& target) {
    gl.BindTextureUnit(target.multisampled ? unit::light_samples : unit::light_pixels,
                       target.color);
    gl.BindTextureUnit(target.multisampled ? unit::depth_samples : unit::depth_pixels,
                       target.depth);
}

} // namespace

Pipeline::Pipeline(const Gl& gl, Host host)
    : gl_(&gl), block_(make_buffer(gl)), batcher_(gl, host), shadows_(gl), lamps_(gl, host),
      surfaces_(gl), sky_(gl), occlusion_(gl), tone_map_(gl), cards_(gl, host), lines_(gl),
      hud_(gl, host) {}

orr_draw_counts Pipeline::draw_to_window(const Scene& scene, const View& view, orr_size size,
                                         orr_offset offset) {
    return draw(scene, view, size, 0, offset);
}

orr_draw_counts Pipeline::draw_to_memory(const Scene& scene, const View& view, orr_size size,
                                         std::span<std::uint8_t> pixels) {
    if (!same_size(size, picture_.size)) {
        picture_ = Canvas(*gl_, size, GL_RGBA8);
    }
    const orr_draw_counts counts = draw(scene, view, size, picture_.framebuffer, {});

    gl_->PixelStorei(GL_PACK_ALIGNMENT, 1);
    gl_->ReadPixels(0, 0, static_cast<GLsizei>(size.width), static_cast<GLsizei>(size.height),
                    GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
    const std::size_t row = std::size_t{3} * size.width;
    std::vector<std::uint8_t> spare(row);
    for (std::size_t y = 0; y < size.height / 2; ++y) {
        const auto upper = pixels.subspan(y * row, row);
        const auto lower = pixels.subspan((size.height - 1 - y) * row, row);
        std::memcpy(spare.data(), upper.data(), row);
        std::memcpy(upper.data(), lower.data(), row);
        std::memcpy(lower.data(), spare.data(), row);
    }
    return counts;
}

std::optional<orr_pick_hit> Pipeline::pick(const Scene& scene, const View& view, orr_size size,
                                           glm::uvec2 pixel) {
    if (!picks_) {
        picks_.emplace(*gl_);
    }
    set_ground_state(*gl_);
    return picks_->run(scene, projection_of(view, size), size, pixel, batcher_);
}

orr_draw_counts Pipeline::draw(const Scene& scene, const View& view, orr_size size,
                               GLuint framebuffer, orr_offset offset) {
    const Lighting& lighting = scene.lighting;
    const bool multisampled = lighting.settings.multisampling &&
                              std::uint64_t{size.width} * size.height <= most_multisampled_pixels;
    if (!same_size(size, target_.size) || multisampled != target_.multisampled) {
        target_ = {};
        target_ = make_target(*gl_, size, multisampled);
    }
    Frame frame{.scene = scene,
                .view = view,
                .projection = projection_of(view, size),
                .lens = Lens(view, size),
                .target = target_,
                .offset = offset,
                .batcher = batcher_,
                .features = (lighting.sun ? feature::sun : Features{}) |
                            (lighting.sky_image != nullptr ? feature::sky_image : Features{})};
    set_ground_state(*gl_);
    bind_block(*gl_, block_, block_of(frame));
    sky_.bind(lighting);

    shadows_.run(frame);
    lamps_.run(frame);
    const std::span blended = surfaces_.draw_opaque(frame);
    if (!blended.empty()) {
        sky_.run(frame);
        surfaces_.draw_blended(frame, blended);
    }
    bind_target(*gl_, target_);
    occlusion_.run(frame);
    tone_map_.run(frame, framebuffer);
    cards_.run(frame, framebuffer);
    lines_.run(frame, framebuffer);
    hud_.run(frame, framebuffer);
    return frame.counts;
}

} // namespace orrery::renderer
