#include "shadow_maps.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace orrery::renderer {

ShadowMaps::ShadowMaps(const Gl& gl) : gl_(&gl), programs_(gl, "shadow.frag") {}

void ShadowMaps::reserve(std::uint32_t side, std::size_t layers) {
    if (side == side_ && layers <= layers_) {
        return;
    }
    layers = std::max<std::size_t>(layers, 1);
    Texture maps = make_texture(*gl_, GL_TEXTURE_2D_ARRAY);
    gl_->TextureStorage3D(maps, 1, GL_DEPTH_COMPONENT32F, static_cast<GLsizei>(side),
                          static_cast<GLsizei>(side), static_cast<GLsizei>(layers));
    gl_->TextureParameteri(maps, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl_->TextureParameteri(maps, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl_->TextureParameteri(maps, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl_->TextureParameteri(maps, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);

    framebuffer_ = make_framebuffer(*gl_, 0, maps);
    maps_ = std::move(maps);
    side_ = side;
    layers_ = layers;
}

void ShadowMaps::draw(Frame& frame, const glm::mat4& to_clip, std::size_t layer) {
    const float farthest = 1;
    gl_->NamedFramebufferTextureLayer(framebuffer_, GL_DEPTH_ATTACHMENT, maps_, 0,
                                      static_cast<GLint>(layer));
    draw_to(*gl_, framebuffer_, {side_, side_});
    gl_->ClearNamedFramebufferfv(framebuffer_, GL_DEPTH, 0, &farthest);

    // Both sides cast, so that a sheet has a shadow whichever way it faces.
    gl_->Disable(GL_CULL_FACE);
    gl_->Enable(GL_DEPTH_TEST);
    gl_->DepthFunc(GL_LESS);
    gl_->Enable(GL_POLYGON_OFFSET_FILL);
    gl_->PolygonOffset(1.5F, 4);

    Projection projection = frame.projection;
    projection.to_clip = to_clip;
    for (const Batch& batch : frame.batcher.gather(frame.scene, projection)) {
        if (batch.part->mode == GL_TRIANGLES && batch.style.casts_shadow) {
            programs_.use(projection, outline_features(features_of(batch)));
            batch.part->material->bind(*gl_);
            frame.batcher.draw(batch, frame.counts);
        }
    }
    gl_->Disable(GL_POLYGON_OFFSET_FILL);
}

void ShadowMaps::bind(GLuint unit) const {
    gl_->BindTextureUnit(unit, maps_);
}

std::uint32_t shadow_side_for(orr_size picture) {
    return std::clamp(std::bit_ceil(std::max(picture.width, picture.height) * 3 / 2), 256U, 4096U);
}

glm::mat3 axes_of(const Lamp& lamp) {
    const glm::vec3 z = lamp.backwards;
    const glm::vec3 pole = std::abs(z.y) < 0.99F ? glm::vec3(0, 1, 0) : glm::vec3(0, 0, 1);
    const glm::vec3 x = glm::normalize(glm::cross(pole, z));
    return {x, glm::cross(z, x), z};
}

} // namespace orrery::renderer
