#include "surface_pass.hpp"

namespace orrery::renderer {

SurfacePass::SurfacePass(const Gl& gl)
    : gl_(&gl), programs_(gl, "surface.frag"), finishes_(gl, GL_RGBA32F) {}

std::span<const Batch> SurfacePass::draw_opaque(Frame& frame) {
    const float farthest = 0;
    draw_to(*gl_, frame.target.framebuffer, frame.target.size);
    gl_->ClearNamedFramebufferfv(frame.target.framebuffer, GL_COLOR, 0, &LightTarget::empty.x);
    gl_->ClearNamedFramebufferfv(frame.target.framebuffer, GL_DEPTH, 0, &farthest);
    gl_->Enable(GL_DEPTH_TEST);
    gl_->DepthFunc(GL_GREATER);
    gl_->PointSize(3);
    if (!frame.scene.lighting.finishes.empty()) {
        finishes_.bind(unit::finishes, std::span(frame.scene.lighting.finishes));
    }

    for (const Batch& batch : frame.batcher.gather(frame.scene, frame.projection)) {
        if (!batch.blended()) {
            (batch.part->material->double_sided ? gl_->Disable : gl_->Enable)(GL_CULL_FACE);
            prepare(frame, batch);
            frame.batcher.draw(batch, frame.counts);
        }
    }
    return frame.batcher.sort_blended(frame.view.rotation * glm::vec3(0, 0, 1));
}

void SurfacePass::draw_blended(Frame& frame, std::span<const Batch> batches) {
    draw_to(*gl_, frame.target.framebuffer, frame.target.size);
    gl_->Enable(GL_DEPTH_TEST);
    gl_->DepthFunc(GL_GEQUAL);
    gl_->DepthMask(GL_FALSE);
    gl_->Enable(GL_CULL_FACE);
    gl_->Enable(GL_BLEND);
    gl_->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC1_ALPHA);

    for (const Batch& batch : batches) {
        prepare(frame, batch);
        if (batch.part->material->double_sided && batch.part->mode == GL_TRIANGLES) {
            // The inside of a glass lies behind its outside.
            gl_->CullFace(GL_FRONT);
            frame.batcher.draw(batch, frame.counts);
            gl_->CullFace(GL_BACK);
        }
        frame.batcher.draw(batch, frame.counts);
    }
    gl_->Disable(GL_BLEND);
    gl_->DepthMask(GL_TRUE);
}

void SurfacePass::prepare(const Frame& frame, const Batch& batch) {
    const Features own = features_of(batch);
    programs_.use(frame.projection, (own & feature::unlit) != 0 ? own : own | frame.features,
                  batch.style.shader);
    batch.part->material->bind(*gl_);
}

} // namespace orrery::renderer
