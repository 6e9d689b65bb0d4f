#include "pick_pass.hpp"

#include <array>

namespace orrery::renderer {
namespace {

/// Wide enough to hold the centre of any point that covers the middle pixel.
constexpr GLsizei pick_side = 5;

/// The uniform `first_number` of shaders/pick.frag.
constexpr GLint first_number_location = 24;

Texture make_patch(const Gl& gl, GLenum format) {
    Texture texture = make_texture(gl, GL_TEXTURE_2D);
    gl.TextureStorage2D(texture, 1, format, pick_side, pick_side);
    return texture;
}

/// Makes the patch around a pixel fill the view, so that culling leaves only what is near it.
glm::mat4 zoom_to(glm::uvec2 pixel, orr_size size) {
    const glm::vec2 sides(size.width, size.height);
    const glm::vec2 centre = ((glm::vec2(pixel) + 0.5F) / sides * 2.0F - 1.0F) * glm::vec2(1, -1);
    const glm::vec2 zoom = sides / float{pick_side};
    return {{zoom.x, 0, 0, 0}, {0, zoom.y, 0, 0}, {0, 0, 1, 0}, {-centre * zoom, 0, 1}};
}

} // namespace

PickPass::PickPass(const Gl& gl)
    : gl_(&gl), programs_(gl, "pick.frag"), found_(make_patch(gl, GL_RGBA32UI)),
      depth_(make_patch(gl, GL_DEPTH_COMPONENT32F)),
      framebuffer_(make_framebuffer(gl, found_, depth_)) {}

std::optional<orr_pick_hit> PickPass::run(const Scene& scene, Projection projection, orr_size size,
                                          glm::uvec2 pixel, Batcher& batcher) {
    projection.to_clip = zoom_to(pixel, size) * projection.to_clip;
    const std::span<const Batch> batches = batcher.gather(scene, projection);
    draw(batches, batcher, projection);

    glm::uvec4 found(0);
    gl_->ReadPixels(pick_side / 2, pick_side / 2, 1, 1, GL_RGBA_INTEGER, GL_UNSIGNED_INT, &found.x);
    const glm::vec3 offset = glm::uintBitsToFloat(glm::uvec3(found));
    const glm::dvec3 point = projection.eye + glm::dvec3(offset);

    // Instances are numbered from one, through all the batches.
    std::size_t rest = found.w;
    for (const Batch& batch : batches) {
        if (rest > batch.count) {
            rest -= batch.count;
        } else if (rest > 0) {
            const Crowd* crowd = batch.crowd;
            const std::size_t own = batch.first + (crowd != nullptr ? 0 : rest - 1);
            return orr_pick_hit{.entity = to_abi(batcher.instance(own).entity),
                                .point = {point.x, point.y, point.z},
                                .distance = glm::length(offset),
                                .instance =
                                    crowd != nullptr ? static_cast<std::uint32_t>(rest - 1) : 0,
                                .batch = crowd != nullptr ? crowd->handle : 0};
        }
    }
    return std::nullopt;
}

void PickPass::draw(std::span<const Batch> batches, const Batcher& batcher,
                    const Projection& projection) {
    constexpr std::array<GLuint, 4> nothing{};
    const float farthest = 0;
    draw_to(*gl_, framebuffer_, {pick_side, pick_side});
    gl_->ClearNamedFramebufferuiv(framebuffer_, GL_COLOR, 0, nothing.data());
    gl_->ClearNamedFramebufferfv(framebuffer_, GL_DEPTH, 0, &farthest);
    gl_->Enable(GL_DEPTH_TEST);
    gl_->DepthFunc(GL_GREATER);
    gl_->PointSize(3);

    orr_draw_counts uncounted{};
    std::size_t number = 1;
    for (const Batch& batch : batches) {
        const GpuMaterial& material = *batch.part->material;
        (material.double_sided ? gl_->Disable : gl_->Enable)(GL_CULL_FACE);
        programs_.use(projection, outline_features(features_of(batch)));
        gl_->Uniform1ui(first_number_location, static_cast<GLuint>(number));
        material.bind(*gl_);
        batcher.draw(batch, uncounted);
        number += batch.count;
    }
}

} // namespace orrery::renderer
