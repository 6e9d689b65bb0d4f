#include "tone_map_pass.hpp"

namespace orrery::renderer {

ToneMapPass::ToneMapPass(const Gl& gl) : gl_(&gl), program_(gl, "tone_map.frag") {}

void ToneMapPass::run(Frame& frame, GLuint framebuffer) const {
    draw_to(*gl_, framebuffer, frame.target.size);
    gl_->Disable(GL_DEPTH_TEST);
    gl_->BindTextureUnit(unit::light, frame.target.color);
    frame.cover_with(program_);
}

} // namespace orrery::renderer
