#include "pipeline.hpp"

#include <algorithm>
#include <cmath>

namespace orrery::renderer {
namespace {

/// As in shaders/tone_map.frag.
constexpr GLsizei samples = 4;

/// The block `Frame` of shaders/frame.glsl.
struct FrameBlock {
    static constexpr GLuint binding = 0;

    glm::mat4 view_axes;
    glm::vec4 sun_direction;
    glm::vec4 sun_color;
    glm::vec2 slopes;
    glm::vec2 size;
    glm::vec4 depth_terms;
};

LightTarget make_target(const Gl& gl, orr_size size) {
    const auto multisampled = [&](GLenum format) {
        Texture texture = make_texture(gl, GL_TEXTURE_2D_MULTISAMPLE);
        gl.TextureStorage2DMultisample(texture, samples, format, static_cast<GLsizei>(size.width),
                                       static_cast<GLsizei>(size.height), GL_TRUE);
        return texture;
    };
    LightTarget target{size, multisampled(GL_RGBA16F), multisampled(GL_DEPTH_COMPONENT32F)};
    target.framebuffer = make_framebuffer(gl, target.color, target.depth);
    return target;
}

/// The depth at distance d is `y / d - x`.
glm::vec2 depth_terms_of(const View& view) {
    const float x = view.near_distance / (view.far_distance - view.near_distance);
    return {x, view.near_distance * (1 + x)};
}

glm::mat4 to_clip_of(const View& view, glm::vec2 slopes) {
    const glm::vec2 depth = depth_terms_of(view);
    const glm::mat4 lens({1 / slopes.x, 0, 0, 0}, {0, 1 / slopes.y, 0, 0}, {0, 0, depth.x, -1},
                         {0, 0, depth.y, 0});
    return lens * glm::mat4_cast(glm::conjugate(view.rotation));
}

glm::vec2 slopes_of(const View& view, orr_size size) {
    const float aspect = static_cast<float>(size.width) / static_cast<float>(size.height);
    return glm::vec2(aspect, 1) * std::tan(view.field_of_view / 2);
}

Projection projection_of(const View& view, orr_size size) {
    const glm::vec2 slopes = slopes_of(view, size);
    return {view.eye, to_clip_of(view, slopes), static_cast<float>(size.height) / (2 * slopes.y)};
}

/// Sets the state that every pass relies on and none changes.
void set_ground_state(const Gl& gl) {
    gl.ClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    gl.DepthMask(GL_TRUE);
    gl.ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl.CullFace(GL_BACK);
    gl.Enable(GL_MULTISAMPLE);
    for (const GLenum feature :
         {GL_BLEND, GL_DITHER, GL_FRAMEBUFFER_SRGB, GL_SCISSOR_TEST, GL_STENCIL_TEST}) {
        gl.Disable(feature);
    }
}

} // namespace

Pipeline::Pipeline(const Gl& gl)
    : gl_(&gl), block_(make_buffer(gl)), batcher_(gl), shadows_(gl), surfaces_(gl), sky_(gl),
      occlusion_(gl), tone_map_(gl), lines_(gl) {}

orr_draw_counts Pipeline::draw_to_window(const Scene& scene, const View& view, orr_size size) {
    return draw(scene, view, size, 0);
}

orr_draw_counts Pipeline::draw_to_memory(const Scene& scene, const View& view, orr_size size,
                                         std::span<std::uint8_t> pixels) {
    const Canvas canvas(*gl_, size, GL_RGBA8);
    const orr_draw_counts counts = draw(scene, view, size, canvas.framebuffer);

    gl_->PixelStorei(GL_PACK_ALIGNMENT, 1);
    gl_->ReadPixels(0, 0, static_cast<GLsizei>(size.width), static_cast<GLsizei>(size.height),
                    GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
    const std::size_t row = std::size_t{3} * size.width;
    for (std::size_t y = 0; y < size.height / 2; ++y) {
        std::ranges::swap_ranges(pixels.subspan(y * row, row),
                                 pixels.subspan((size.height - 1 - y) * row, row));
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
                               GLuint framebuffer) {
    if (!same_size(size, target_.size)) {
        target_ = make_target(*gl_, size);
    }
    Frame frame{.scene = scene,
                .view = view,
                .projection = projection_of(view, size),
                .slopes = slopes_of(view, size),
                .target = target_,
                .batcher = batcher_};
    set_ground_state(*gl_);
    bind_block(frame);

    shadows_.run(frame);
    surfaces_.run(frame);
    sky_.run(frame);
    occlusion_.run(frame);
    tone_map_.run(frame, framebuffer);
    lines_.run(frame, framebuffer);
    return frame.counts;
}

void Pipeline::bind_block(const Frame& frame) const {
    const FrameBlock block{.view_axes = glm::mat4_cast(frame.view.rotation),
                           .sun_direction = {frame.scene.sun.direction, 0},
                           .sun_color = {frame.scene.sun.color, 0},
                           .slopes = frame.slopes,
                           .size = {frame.target.size.width, frame.target.size.height},
                           .depth_terms = {depth_terms_of(frame.view), 0, 0}};
    upload(*gl_, block_, std::span(&block, 1), GL_STREAM_DRAW);
    gl_->BindBufferBase(GL_UNIFORM_BUFFER, FrameBlock::binding, block_);
}

} // namespace orrery::renderer
