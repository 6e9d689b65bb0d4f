#include "tone_map_pass.hpp"

namespace orrery::renderer {

ToneMapPass::ToneMapPass(const Gl& gl) : gl_(&gl), programs_(gl, "tone_map.frag") {}

void ToneMapPass::run(Frame& frame, GLuint framebuffer) {
    draw_to(*gl_, framebuffer, frame.target.size, frame.offset);
    gl_->Disable(GL_DEPTH_TEST);

    std::string defines = frame.target.multisampled ? "#define MULTISAMPLED\n" : "";
    defines += frame.scene.lighting.settings.ambient_occlusion ? "#define OCCLUDED\n" : "";
    defines += frame.scene.lighting.sky_image != nullptr ? "#define SKY_IMAGE\n" : "";
    frame.cover_with(programs_.with(defines));
}

} // namespace orrery::renderer
