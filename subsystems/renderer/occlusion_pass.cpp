#include "occlusion_pass.hpp"

namespace orrery::renderer {

OcclusionPass::OcclusionPass(const Gl& gl)
    : gl_(&gl), estimate_(gl, "occlusion.frag"), blur_(gl, "occlusion_blur.frag") {}

void OcclusionPass::run(Frame& frame) {
    if (!frame.scene.lighting.settings.ambient_occlusion) {
        return;
    }
    const orr_size size{(frame.target.size.width + 1) / 2, (frame.target.size.height + 1) / 2};
    if (!same_size(size, noisy_.size) || !same_size(size, smooth_.size)) {
        noisy_ = Canvas(*gl_, size, GL_RG32F);
        smooth_ = Canvas(*gl_, size, GL_R8);
    }
    gl_->Disable(GL_DEPTH_TEST);

    draw_to(*gl_, noisy_.framebuffer, size);
    frame.cover_with(estimate_);

    draw_to(*gl_, smooth_.framebuffer, size);
    gl_->BindTextureUnit(unit::occlusion, noisy_.texture);
    frame.cover_with(blur_);

    gl_->BindTextureUnit(unit::occlusion, smooth_.texture);
}

} // namespace orrery::renderer
