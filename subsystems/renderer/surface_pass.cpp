#include "surface_pass.hpp"

namespace orrery::renderer {
namespace {

/// The uniform `lit` of shaders/surface.frag.
constexpr GLint lit_location = 1;

} // namespace

SurfacePass::SurfacePass(const Gl& gl) : gl_(&gl), programs_(gl, "surface.frag") {}

void SurfacePass::run(Frame& frame) const {
    const float farthest = 0;
    draw_to(*gl_, frame.target.framebuffer, frame.target.size);
    gl_->ClearNamedFramebufferfv(frame.target.framebuffer, GL_DEPTH, 0, &farthest);
    gl_->Enable(GL_DEPTH_TEST);
    gl_->DepthFunc(GL_GREATER);
    gl_->PointSize(3);

    programs_.project(frame.projection);
    for (const Batch& batch : frame.batcher.gather(frame.scene, frame.projection)) {
        const GpuMaterial& material = *batch.part->material;
        (material.double_sided ? gl_->Disable : gl_->Enable)(GL_CULL_FACE);
        programs_.use(material.mapped);
        gl_->Uniform1i(lit_location, batch.part->lit ? 1 : 0);
        material.bind(*gl_);
        frame.batcher.draw(batch, frame.counts);
    }
}

} // namespace orrery::renderer
