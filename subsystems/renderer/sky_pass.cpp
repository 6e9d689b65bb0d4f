#include "sky_pass.hpp"

namespace orrery::renderer {

SkyPass::SkyPass(const Gl& gl) : gl_(&gl), program_(gl, "sky.frag") {}

void SkyPass::run(Frame& frame) const {
    draw_to(*gl_, frame.target.framebuffer, frame.target.size);
    gl_->Enable(GL_DEPTH_TEST);
    gl_->DepthFunc(GL_GEQUAL);
    frame.cover_with(program_);
}

} // namespace orrery::renderer
